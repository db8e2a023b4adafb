void waste(void);

void middle(void) { waste(); }
