package automation

import "k8s-lab.local/awslab/internal/live"

// Expect is live.Expect.
var Expect = live.Expect
