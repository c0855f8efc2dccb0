package config

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/api/resource"
)

func describe(n *yaml.Node) string {
	switch n.Kind {
	case yaml.MappingNode:
		return "a mapping"
	case yaml.SequenceNode:
		return "a list"
	default:
		return strconv.Quote(n.Value)
	}
}

func (d decoder) scalar(key string, n *yaml.Node, v reflect.Value) {
	if n.Kind != yaml.ScalarNode {
		d.add(key, "is %s; write a single value", describe(n))
		return
	}
	value, err := parseScalar(n, v.Interface())
	switch {
	case err != nil && v.Type() == reflect.TypeFor[Secret]():
		d.add(key, "is not text; remove it, and %s", howToSet(key, d.lab))
	case err != nil:
		d.add(key, "%s %s", describe(n), err)
	default:
		v.Set(reflect.ValueOf(value).Convert(v.Type()))
	}
}

var (
	twelveDigits = regexp.MustCompile(`^\d{12}$`)
	wholeNumber  = regexp.MustCompile(`^(0|[1-9]\d*)$`)
	// placeholder is how the committed stack files mark what must be filled in.
	placeholder = regexp.MustCompile(`<[a-zA-Z][^<>]*>`)
)

func parseScalar(n *yaml.Node, kind any) (any, error) {
	text := strings.TrimSpace(n.Value)
	isText := n.ShortTag() == "!!str"
	_, secret := kind.(Secret)
	if !secret && placeholder.MatchString(text) {
		return nil, errors.New("is a placeholder; fill in your own value")
	}
	switch kind.(type) {
	case bool:
		return parseBool(text)
	case int:
		number, err := strconv.Atoi(text)
		if err != nil || (len(text) > 1 && text[0] == '0') {
			return nil, errors.New("is not a plain whole number; write one such as 2")
		}
		return number, nil
	case time.Duration:
		return parseDuration(text)
	case CPU:
		return text, checkCPU(text)
	case Bytes:
		return text, checkBytes(text)
	case AccountID:
		text = strings.ReplaceAll(text, "-", "")
		switch {
		case !twelveDigits.MatchString(text):
			return nil, errors.New("is not twelve digits; write them all, in quotes, " +
				"since YAML drops leading zeros from a number")
		case !isText && text[0] == '0':
			return nil, fmt.Errorf("is not in quotes; write it as %q, since YAML drops leading zeros from a number", text)
		}
		return text, nil
	}
	if !isText {
		// By now Pulumi may have turned 4.10 into 4.1, so the text cannot be trusted.
		return nil, errors.New("is not text to YAML, which may have changed it; put the value in quotes in the stack file")
	}
	return text, nil
}

func parseBool(text string) (bool, error) {
	switch strings.ToLower(text) {
	case "true", "yes", "on":
		return true, nil
	case "false", "no", "off":
		return false, nil
	}
	return false, errors.New("is not a switch; write true or false")
}

func parseDuration(text string) (time.Duration, error) {
	_, err := strconv.ParseFloat(text, 64)
	if err == nil {
		return 0, fmt.Errorf("has no unit; write %ss or %sm", text, text)
	}
	duration, err := time.ParseDuration(strings.ReplaceAll(text, " ", ""))
	if err != nil {
		return 0, errors.New("is not a duration; write one such as 90s, 10m or 1h30m")
	}
	if duration < time.Second {
		return 0, errors.New("is less than a second; write 1s or more")
	}
	return duration, nil
}

func checkCPU(text string) error {
	q, err := resource.ParseQuantity(text)
	if err != nil || q.Sign() <= 0 {
		return errors.New("is not an amount of CPU; write one such as 500m or 2")
	}
	if q.CmpInt64(64) > 0 {
		return errors.New("means more than 64 whole cores; write thousandths with a small m, such as 500m")
	}
	return nil
}

var looseBytes = regexp.MustCompile(`(?i)^([\d.]+) *([mgt])i?b?$`)

func checkBytes(text string) error {
	q, err := resource.ParseQuantity(text)
	if err == nil && q.CmpInt64(1<<20) >= 0 {
		return nil
	}
	example := "one such as 512Mi or 10Gi"
	m := looseBytes.FindStringSubmatch(text)
	if m != nil {
		example = m[1] + strings.ToUpper(m[2]) + "i"
	}
	if err == nil {
		return fmt.Errorf("is less than a megabyte to Kubernetes; write %s", example)
	}
	return fmt.Errorf("is not a size to Kubernetes; write %s", example)
}
