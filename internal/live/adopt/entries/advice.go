package entries

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"k8s-lab.local/awslab/internal/iam"
	"k8s-lab.local/awslab/internal/ui"
)

// Say tells what was left out, and what to do before the Workload is applied.
func (r Result) Say(out *ui.Printer, request Request) {
	for _, reason := range slices.Sorted(maps.Keys(r.LeftOut)) {
		out.Say("left out: %s", ui.Line(reason))
		for _, address := range r.LeftOut[reason] {
			out.Say("  %s", ui.Line(address))
		}
	}
	if len(r.Workload.Spec.Resources) == 0 {
		return
	}
	for _, note := range r.Notes {
		out.Warn(ui.Line(note))
	}
	over := len(r.LeftOut[errFull.Error()])
	if over > 0 {
		out.Warn(fmt.Sprintf("a Workload has %d entries at most, so %d resources are left out; share them among several, "+
			"and choose those of each with --only", len(r.Workload.Spec.Resources), over))
	}
	out.Say("entries: %d. One with no access lets the Workload's role only read.", len(r.Workload.Spec.Resources))
	if needs := r.stackNeeds(request); needs != "" {
		out.Say("%s", needs)
	}
	if request.Terraform {
		out.Say("%s", r.letGo())
	}
	out.Say("Each resource is first only read, and `awslab status` lists the settings that the catalog would replace.")
}

// stackNeeds is what the stack file lacks for the Workload, or "".
func (r Result) stackNeeds(request Request) string {
	var lines, engines []string
	name, team := request.team()
	if name == "" {
		lines = append(lines, "      namespaces: ["+request.Namespace+"]")
	}
	for _, e := range r.Workload.Spec.Resources {
		if !slices.Contains(team.AllowedEngines, e.Engine) {
			engines = append(engines, e.Engine)
		}
	}
	if engines != nil {
		lines = append(lines, "      allowedEngines: ["+strings.Join(iam.Unique(engines), ", ")+"]")
	}
	if r.Unlisted != nil {
		lines = append(lines, "      adoptable:")
	}
	for _, item := range iam.Unique(r.Unlisted) {
		lines = append(lines, "        - "+item)
	}
	if lines == nil {
		return ""
	}
	heading := "Add this to the stack file, and run `awslab up`:"
	if request.Catalog.Endpoint != "" && request.Namespace == "default" && name == "" {
		heading = "A lab's namespace default needs no team. Any other stack needs this in its file:"
	}
	return fmt.Sprintf("%s\n  awslab:teams:\n    %s:\n%s", heading, cmp.Or(name, "TEAM"), strings.Join(lines, "\n"))
}

// letGo says how Terraform forgets what the Workload will manage. A `removed` block cannot name one instance.
func (r Result) letGo() string {
	lines := []string{"  terraform state rm"}
	for _, address := range r.Taken {
		lines = append(lines, "    "+shellescape.Quote(ui.Line(address)))
	}
	return "Before you apply the Workload, make Terraform forget these, which leaves them in AWS:\n" +
		strings.Join(lines, " \\\n") + "\n" +
		"Only then delete their blocks, and write their names where other blocks refer to them. " +
		"`terraform plan` must then create and destroy nothing."
}
