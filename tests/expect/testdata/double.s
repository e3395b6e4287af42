# RUN: --call double --set '$3=1,2,3,4'
# EXPECT: $3:i32 = 2 4 6 8
# RUN: --call double --set '$3=1,2,3,4'
# EXPECT: $3:i32 = 1 4 9 16

double: a       $3, $3, $3
        bi      $lr
