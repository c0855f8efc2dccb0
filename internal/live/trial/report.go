package trial

import (
	"encoding/xml"
	"fmt"
	"strings"
	"time"

	"k8s-lab.local/awslab/internal/ui"
)

var marks = map[Outcome]string{Passed: "✔", Failed: "✗", Skipped: "-", Unproved: "·"}

// String is one line, and one more for each further line of the detail.
func (c Case) String() string {
	first, more, _ := strings.Cut(c.Detail, "\n")
	if c.Took > 0 && c.Outcome == Passed {
		first += fmt.Sprintf(" (%s)", c.Took.Round(time.Second))
	}
	line := fmt.Sprintf("%s %s  %s", marks[c.Outcome], ui.Line(c.Name), first)
	for detail := range strings.Lines(more) {
		line += "\n    " + strings.TrimSpace(detail)
	}
	return ui.Text(line)
}

// Summary counts the cases by their outcome.
func Summary(cases []Case) string {
	count := map[Outcome]int{}
	for _, c := range cases {
		count[c.Outcome]++
	}
	summary := fmt.Sprintf("%d passed, %d failed, %d skipped", count[Passed], count[Failed], count[Skipped])
	if count[Unproved] > 0 {
		summary += fmt.Sprintf(", %d not proved", count[Unproved])
	}
	return summary
}

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string     `xml:"name,attr"`
	File    string     `xml:"classname,attr"`
	Seconds float64    `xml:"time,attr"`
	Failure *junitNote `xml:"failure"`
	Skipped *junitNote `xml:"skipped"`
}

type junitNote struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// JUnit is a report for CI. If the run failed and no case says so, its error is a case of its own.
func JUnit(cases []Case, failure error) ([]byte, error) {
	suite := junitSuite{Name: "awslab test"}
	add := func(c Case) {
		message, _, _ := strings.Cut(c.Detail, "\n")
		one := junitCase{Name: c.Name, File: c.File, Seconds: c.Took.Round(time.Millisecond).Seconds()}
		note := &junitNote{message, c.Detail}
		if c.Outcome == Failed {
			one.Failure, suite.Failures = note, suite.Failures+1
		} else if c.Outcome != Passed {
			one.Skipped, suite.Skipped = note, suite.Skipped+1
		}
		suite.Cases, suite.Tests = append(suite.Cases, one), suite.Tests+1
	}
	for _, c := range cases {
		add(c)
	}
	if failure != nil && suite.Failures == 0 {
		add(Case{Name: "the run", File: suite.Name, Outcome: Failed, Detail: failure.Error()})
	}
	data, err := xml.MarshalIndent(struct {
		XMLName xml.Name   `xml:"testsuites"`
		Suite   junitSuite `xml:"testsuite"`
	}{Suite: suite}, "", "  ")
	return fmt.Appendf(nil, "%s%s\n", xml.Header, data), err
}
