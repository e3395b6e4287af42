package expect_test

import (
	"context"
	"fmt"
	"log"

	"github.com/spukit/spukit"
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

func ExampleCompare() {
	version := func(code string) []spukit.File {
		return []spukit.File{{Name: "twice.s", Data: []byte("twice: " + code + "; bi $lr")}}
	}
	options := expect.CompareOptions{Flags: []string{"--call=twice", "--set=$3=5"}}
	for _, code := range []string{"shli $3, $3, 1", "shli $3, $3, 2"} {
		comparison, err := expect.Compare(context.Background(), version("a $3, $3, $3"), version(code), options)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(code, "is the same:", len(comparison.Differences) == 0)
	}
	// Output:
	// shli $3, $3, 1 is the same: true
	// shli $3, $3, 2 is the same: false
}
