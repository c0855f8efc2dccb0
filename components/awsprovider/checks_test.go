package awsprovider

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOnlyAKindThatMayBeMistypedIsGivenUpOnAtOnce(t *testing.T) {
	assert.Equal(t, renewal, patienceFor("accesskeys.iam.aws.m.upbound.io"))
	assert.Equal(t, typo, patienceFor("acceskeys.iam.aws.m.upbound.io"))
}
