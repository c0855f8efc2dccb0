package finding

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestARepeatedWarningIsSaidOnceAndAFaultEachTime(t *testing.T) {
	old, fault := Finding{Message: "is old", Warning: true}, Finding{Message: "is old"}
	ofPart := Finding{Message: "renders to a part that is old", Gist: "is old", Warning: true}
	other := Finding{Message: "is new", Warning: true}
	assert.Equal(t, []Finding{{Message: "is old (here and in 2 more)", Warning: true}, fault, other, fault},
		Once([]Finding{old, fault, ofPart, other, old, fault}))
}
