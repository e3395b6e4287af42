package debug

import (
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"strings"
)

// A condition compares the first element of a value with a number.
type condition struct {
	text, query, relation string
	limit                 *big.Float
}

var conditionPattern = regexp.MustCompile(`^\s*([^\s<>=!]+)\s*(==|!=|<=|>=|<|>)\s*(\S+)\s*$`)

func parseCondition(t *thread, text string) (*condition, error) {
	parts := conditionPattern.FindStringSubmatch(text)
	if parts == nil {
		return nil, errors.New("a condition is a value, a comparison and a number, as in $3 == 5 or $4:f32 > 1.5")
	}
	name, typeName, _ := strings.Cut(parts[1], ":")
	if typeName == "" {
		typeName = "i32"
	}
	c := &condition{text: strings.TrimSpace(text), query: name + ":" + typeName + ":1", relation: parts[2]}
	value, err := t.scope().Get(c.query)
	if err != nil {
		return nil, err
	}
	// Going through the value's type rounds the number as the value is rounded.
	data, err := value.Type.Parse(parts[3], t.scope().Address)
	if err != nil {
		return nil, err
	}
	if c.limit = value.Type.Number(data); c.limit == nil {
		return nil, fmt.Errorf("%s is not a number to compare with", parts[3])
	}
	return c, nil
}

func (c *condition) holds(t *thread) bool {
	value, err := t.scope().Get(c.query)
	if err != nil {
		return false
	}
	number := value.Type.Number(value.Data)
	if number == nil {
		return c.relation == "!="
	}
	order := number.Cmp(c.limit)
	if c.relation == "!=" {
		return order != 0
	}
	return strings.Contains(c.relation, "<=>"[order+1:order+2])
}
