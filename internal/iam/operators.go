package iam

import (
	"cmp"
	"math"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"time"
)

// comparison says whether a value of the request fits one of the policy.
type comparison func(want, value string, v variables) bool

// comparisons has each operator but Null, without its negation.
var comparisons = map[string]comparison{
	"StringEquals":             ofTexts(func(want, value string) bool { return want == value }),
	"StringEqualsIgnoreCase":   ofTexts(strings.EqualFold),
	"StringLike":               ofPatterns(match),
	"ArnEquals":                ofPatterns(matchARN),
	"ArnLike":                  ofPatterns(matchARN),
	"Bool":                     ofTexts(strings.EqualFold),
	"BinaryEquals":             func(want, value string, _ variables) bool { return want == value },
	"IpAddress":                inNetwork,
	"NumericEquals":            ordered(readNumber, equal),
	"NumericLessThan":          ordered(readNumber, less),
	"NumericLessThanEquals":    ordered(readNumber, less, equal),
	"NumericGreaterThan":       ordered(readNumber, greater),
	"NumericGreaterThanEquals": ordered(readNumber, greater, equal),
	"DateEquals":               ordered(readDate, equal),
	"DateLessThan":             ordered(readDate, less),
	"DateLessThanEquals":       ordered(readDate, less, equal),
	"DateGreaterThan":          ordered(readDate, greater),
	"DateGreaterThanEquals":    ordered(readDate, greater, equal),
}

func ofTexts(same func(want, value string) bool) comparison {
	return func(want, value string, v variables) bool {
		text, ok := v.text(want)
		return ok && same(text, value)
	}
}

func ofPatterns(fits func(pattern, value string) bool) comparison {
	return func(want, value string, v variables) bool {
		pattern, ok := v.pattern(want)
		return ok && fits(pattern, value)
	}
}

// The results of cmp.Compare.
const less, equal, greater = -1, 0, 1

// ordered compares what read makes of both texts. One that it cannot read matches nothing.
func ordered(read func(string) (float64, bool), accepted ...int) comparison {
	return func(want, value string, _ variables) bool {
		limit, isLimit := read(want)
		number, isNumber := read(value)
		return isLimit && isNumber && slices.Contains(accepted, cmp.Compare(number, limit))
	}
}

func readNumber(text string) (float64, bool) {
	number, err := strconv.ParseFloat(text, 64)
	return number, err == nil && !math.IsNaN(number) && !math.IsInf(number, 0)
}

var dateForms = []string{time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05", time.DateOnly, "2006-01"}

// readDate gives the seconds since 1970, which is also a way to write a date.
func readDate(text string) (float64, bool) {
	for _, form := range dateForms {
		if date, err := time.Parse(form, text); err == nil {
			return float64(date.UnixMilli()) / 1000, true
		}
	}
	return readNumber(text)
}

func inNetwork(want, value string, _ variables) bool {
	address, err := netip.ParseAddr(value)
	if err != nil {
		return false
	}
	if network, err := netip.ParsePrefix(want); err == nil {
		return network.Contains(address)
	}
	single, err := netip.ParseAddr(want)
	return err == nil && single == address
}
