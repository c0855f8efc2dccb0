package providerconfig

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestAMissingOIDCProviderGetsItsOwnAdvice(t *testing.T) {
	p := &probe{next: "check the trust policy"}
	missing := errors.New("InvalidIdentityToken: No OpenIDConnect provider found in your account for https://oidc.example.com")
	assert.ErrorContains(t, p.fault(missing, time.Second), "make the cluster's OIDC provider")
	assert.ErrorContains(t, p.fault(errors.New("AccessDenied"), time.Second), "check the trust policy")
}
