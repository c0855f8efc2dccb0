// The awslab Pulumi program.
package main

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"k8s-lab.local/awslab/platform"
)

func main() {
	pulumi.Run(platform.Run)
}
