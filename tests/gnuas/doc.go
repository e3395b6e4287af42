// Package gnuas holds the tests and benchmarks that compare the assembler and
// spu-objdump with GNU binutils.
package gnuas
