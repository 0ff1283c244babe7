// Verilator's options for all that warpsim loads.
--cc -O3 --assert -Wno-fatal --no-timing --timescale 1ps/1ps --x-assign fast --x-initial fast
// Some versions, 5.020 and 5.032 among them, take the statements of a function that is called on the
// right of <= for non-blocking ones, and shuffle them. This keeps any design from that.
-fno-reorder
