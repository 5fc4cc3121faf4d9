CFLAGS = -O2 -g -Wall -Werror -MMD -MP
CXXFLAGS = $(CFLAGS)

program: main.o kernel.o
	$(CXX) $^ -o $@

-include main.d kernel.d
