// Package gnuld compares spu-ld with GNU's linker, and runs the overlay programs of both.
package gnuld
