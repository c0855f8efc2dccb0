package plan

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strings"

	"k8s-lab.local/awslab/internal/ui"
)

// maxNodes is about what a picture in a comment can show and still be read.
const maxNodes = 48

var styles = map[Action]string{
	Refused: "fill:#ffd8d3,stroke:#cf222e,stroke-width:3px", Delete: "fill:#ffd8d3,stroke:#cf222e", Retain: "fill:#eaeef2,stroke:#57606a",
	Update: "fill:#fff8c5,stroke:#9a6700", Create: "fill:#dafbe1,stroke:#1a7f37",
	Gone: "fill:#ffd8d3,stroke:#cf222e,stroke-dasharray:4", Move: "fill:#ddf4ff,stroke:#0969da",
	Adopt: "fill:#ddf4ff,stroke:#0969da",
}

var special = regexp.MustCompile(`[^A-Za-z0-9 ./-]`)

// quoted is a label in which no character means anything to Mermaid.
func quoted(lines ...string) string {
	for i, line := range lines {
		lines[i] = special.ReplaceAllStringFunc(fmt.Sprintf("%.80s", ui.Line(Redact(line))), func(c string) string {
			return fmt.Sprintf("#%d;", []rune(c)[0])
		})
	}
	return `"` + strings.Join(lines, "<br>") + `"`
}

// Mermaid draws objects, their resources, and the references between those.
func (s *Side) Mermaid() string {
	var all []*Change
	for _, r := range s.resources() {
		all = append(all, &Change{resource: r})
	}
	return picture(all, math.MaxInt)
}

// picture draws at most some of the changes' resources.
func picture(changes []*Change, most int) string {
	var text strings.Builder
	text.WriteString("flowchart LR\n")
	owners, nodes := map[objectID]string{}, map[*resource]string{}
	var drawn []*resource
	for _, c := range changes {
		r := c.resource
		// A setting of a composite's resource, such as a bucket's versioning, comes and goes with it.
		if r.isSetting() && r.part != "" && c.Action != Update && c.Action != Refused && !c.losesData && len(changes) > 1 {
			continue
		}
		if len(drawn) == most {
			text.WriteString("  more[\"and more\"]\n")
			break
		}
		node := fmt.Sprint("r", len(drawn))
		nodes[r], drawn = node, append(drawn, r)
		name := cmp.Or(strings.TrimSuffix(r.shownPart(), ".main"), r.awsName(), r.GetName())
		fmt.Fprintf(&text, "  %s[%s]", node, quoted(strings.TrimSpace(string(c.Action)+" "+r.GetKind()), name))
		if c.Action != "" {
			text.WriteString(":::" + string(c.Action))
		}
		text.WriteString("\n")
		if r.part == "" {
			continue
		}
		if owners[r.owner.objectID] == "" {
			owners[r.owner.objectID] = fmt.Sprint("o", len(owners))
			fmt.Fprintf(&text, "  %s([%s])\n", owners[r.owner.objectID], quoted(r.owner.label))
		}
		fmt.Fprintf(&text, "  %s --> %s\n", owners[r.owner.objectID], node)
	}
	for _, r := range drawn {
		linked := map[*resource]bool{}
		for _, target := range referred(r.initial()) {
			if nodes[target] != "" && !linked[target] {
				linked[target] = true
				fmt.Fprintf(&text, "  %s -.-> %s\n", nodes[r], nodes[target])
			}
		}
	}
	for _, action := range Actions {
		if strings.Contains(text.String(), ":::"+string(action)) {
			fmt.Fprintf(&text, "  classDef %s %s,color:#1f2328\n", action, styles[action])
		}
	}
	return text.String()
}
