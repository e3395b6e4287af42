# Prints a greeting. Run it with:  spu-run --stats hello.s
#
# The runtime calls main. The first argument of a function goes in $3, and so does its result.

        .section .rodata
greeting:
        .string "Hello from the SPU"

        .text
        .global main
main:
        stqd    $lr, 16($sp)            # a call overwrites the link register: save it in the caller's frame
        stqd    $sp, -32($sp)           # our own frame starts with the address of the caller's
        ai      $sp, $sp, -32

        ila     $3, greeting
        brsl    $lr, puts

        il      $3, 0                   # the exit status
        ai      $sp, $sp, 32
        lqd     $lr, 16($sp)
        bi      $lr
