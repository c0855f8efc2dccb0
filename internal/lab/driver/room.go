package driver

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"k8s-lab.local/awslab/internal/defaults"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/lab"
	"k8s-lab.local/awslab/internal/run"
	"k8s-lab.local/awslab/internal/ui"
	"k8s-lab.local/awslab/internal/versions"
)

// kindMemory is what a lab on kind needs, in MiB.
func kindMemory(needs Needs) int64 {
	// This is for Kubernetes, Crossplane, LocalStack and the small pods.
	need := int64(2048)
	need += defaults.LabProviderMemory * int64(len(providerPackages(needs)))
	if needs.ArgoCD {
		need += 320
	}
	return need
}

func providerPackages(needs Needs) []string {
	names := []string{versions.FamilyName}
	for _, service := range needs.Services {
		names = append(names, kube.ProviderName(service))
	}
	return names
}

// kindDisk estimates the GiB that the images will take which a node has yet to pull. It is given the node's listing.
func kindDisk(needs Needs, images string) (need int64) {
	lacks := func(name string) bool {
		return !strings.Contains(images, "/"+name+":") && !strings.Contains(images, "/"+name+"@")
	}
	if lacks("crossplane") {
		// LocalStack and the other images come in the same update.
		need += 3
	}
	for _, name := range providerPackages(needs) {
		if lacks(name) {
			need++
		}
	}
	return need
}

// announce says what a new lab will take, and what may keep it from pulling.
func announce(out *ui.Printer, l *lab.Lab, needs Needs) {
	out.Say("This lab needs %d MiB of %s's memory, and about %d GiB of its disk for images.",
		kindMemory(needs), RuntimeOf(l), kindDisk(needs, ""))
	warnOfProxy(out, needs)
}

// checkDisk refuses a node with no room for its images. It asks inside the node, since the disk may be a
// virtual machine's, and kind's kubelet never reports that one is full.
func checkDisk(ctx context.Context, out *ui.Printer, l *lab.Lab, needs Needs) error {
	const script = "df -Pk /var/lib/containerd && crictl images --output json"
	answer, err := run.Output(ctx, RuntimeOf(l), "exec", kindNode(l), "sh", "-c", script)
	var free int64
	if err == nil {
		free, err = freeGiB(answer)
	}
	if err != nil {
		out.Warn("cannot tell whether the node has room for its images: " + err.Error())
		return ctx.Err()
	}
	need := kindDisk(needs, answer)
	if free < need {
		return fmt.Errorf("%s has %d GiB of disk free, and this lab's images need about %d GiB more; make room, "+
			"as with `%[1]s system prune`, give it a larger disk, or list fewer awslab:services", RuntimeOf(l), free, need)
	}
	return nil
}

// freeGiB reads the start of what `df -Pk` prints.
func freeGiB(printed string) (int64, error) {
	_, rest, _ := strings.Cut(printed, "\n")
	row, _, _ := strings.Cut(rest, "\n")
	columns := strings.Fields(row)
	if len(columns) != 6 {
		return 0, fmt.Errorf("df prints %q", row)
	}
	kib, err := strconv.ParseInt(columns[3], 10, 64)
	return kib >> 20, err
}
