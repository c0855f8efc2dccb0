package providerconfig

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/run"
)

func TestTheProberKnowsEachEmulatorsNamesAndStillMissesAService(t *testing.T) {
	if _, err := exec.LookPath("python3"); err != nil {
		t.Skip("there is no python3 on PATH")
	}
	const common = "iam kms logs s3 sqs sts "
	needs := "EMULATOR_SERVICES=" + strings.Join(awsapi.EmulatorNeeds([]string{"s3", "sqs", "sfn", "cloudwatch"}), " ")
	for name, c := range map[string]struct{ running, disabled, says string }{
		"LocalStack":                    {common + "s3control stepfunctions cloudwatch", "", "True"},
		"MiniStack or Floci":            {common + "states monitoring", "", "True"},
		"LocalStack with no S3 Control": {common + "stepfunctions cloudwatch", "s3control", "s3control is disabled"},
		"one with no Step Functions":    {common + "monitoring", "", "stepfunctions is absent"},
	} {
		services := map[string]string{c.disabled: "disabled"}
		for _, service := range strings.Fields(c.running) {
			services[service] = "running"
		}
		emulator := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			assert.NoError(t, json.NewEncoder(w).Encode(map[string]any{"services": services}))
		}))
		out, err := run.Options{Env: []string{needs, "no_proxy=*"}}.Output(t.Context(),
			"python3", "-B", "-c", "import prober, sys; print(*prober.connect(sys.argv[1]))", emulator.URL)
		emulator.Close()
		require.NoError(t, err)
		assert.Contains(t, out, c.says, name)
	}
}
