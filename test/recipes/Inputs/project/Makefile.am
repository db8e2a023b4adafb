bin_PROGRAMS = app
app_SOURCES = app.c twice.c
