export module cells:watched;

export inline void put(volatile int &cell, int value) { cell = value; }
