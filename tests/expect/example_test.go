package expect_test

import (
	"context"
	"fmt"
	"log"

	"github.com/spukit/spukit/tests/expect"
)

func ExampleCheck() {
	outcomes, err := expect.Check(context.Background(), "testdata/double.s", expect.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, outcome := range outcomes {
		fmt.Println(outcome.Name, "passes:", len(outcome.Problems) == 0)
	}
	// Output:
	// testdata/double.s:1 passes: true
	// testdata/double.s:3 passes: false
}
