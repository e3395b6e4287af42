// Package optimised tests that the compiler's passes keep the meaning of programs, and that they make them fast.
//
// Four kinds of program are compiled and run: those in the folder programs, which the passes are tuned on,
// random loops for the vectoriser, calls with random signatures, and Csmith's.
// docs/contributing/compiler.md says how to run the long campaigns.
package optimised
