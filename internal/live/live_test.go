package live_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/lab/driver"
	"k8s-lab.local/awslab/internal/testutil"
	"k8s-lab.local/awslab/internal/testutil/fakestack"
)

func TestOnlyAKnownURLAndOurOwnTraefikAreExpected(t *testing.T) {
	type want struct {
		endpoint, checkedURL string
		traefik              bool
	}
	const local, named, given = "http://localhost:4566", "http://localstack.k8s-lab.local", "https://a.example"
	for name, c := range map[string]struct {
		cluster, ingress string
		want             want
	}{
		"our cluster opens the port":         {driver.Kind, "", want{local, local, true}},
		"the user may not have forwarded it": {driver.Existing, "", want{local, "", true}},
		"a class that the cluster had":       {driver.Kind, "className: nginx", want{named, "", false}},
		"a class that is yet to be made":     {driver.Kind, "className: ours", want{local, local, true}},
		"a URL that the stack gives":         {driver.Existing, "className: nginx, url: " + given, want{given, given, false}},
	} {
		t.Run(name, func(t *testing.T) {
			cfg := testutil.Config(t, "lab", "localstack: {ingress: {"+c.ingress+"}}")
			s, _ := fakestack.New(t, cfg, fakestack.Answers{"/apis/networking.k8s.io/v1/ingressclasses/nginx": "{}"})
			s.Lab.Cluster = c.cluster
			got, err := s.Expected(t.Context())
			require.NoError(t, err)
			assert.Equal(t, c.want, want{got.Endpoint, got.URL, got.IngressNamespace != ""})
		})
	}
}
