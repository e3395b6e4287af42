package command

import (
	"fmt"
	"strconv"
	"strings"
)

// Symbols reads the values of --defsym, each NAME=NUMBER.
func Symbols(definitions []string) (map[string]int64, error) {
	symbols := map[string]int64{}
	for _, definition := range definitions {
		name, value, _ := strings.Cut(definition, "=")
		n, err := strconv.ParseInt(value, 0, 64)
		if err != nil {
			var unsigned uint64
			unsigned, err = strconv.ParseUint(value, 0, 64)
			n = int64(unsigned)
		}
		if err != nil || name == "" {
			return nil, fmt.Errorf("--defsym takes NAME=NUMBER, not %q", definition)
		}
		symbols[name] = n
	}
	return symbols, nil
}
