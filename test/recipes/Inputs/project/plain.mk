app: app.o twice.o
