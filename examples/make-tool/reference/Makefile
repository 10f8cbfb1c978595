CFLAGS = -Wall -O2

upper: upper.o
	$(CC) -o $@ $^
