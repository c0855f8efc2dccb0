package health

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestARevisionIsShownByItsTag(t *testing.T) {
	const image = "registry.example.com:5000/provider-aws-s3"
	digest := "@sha256:" + strings.Repeat("a", 64)
	assert.Equal(t, "v2.6.0", tag(image+":v2.6.0"))
	assert.Equal(t, "v2.6.0", tag(image+":v2.6.0"+digest))
	assert.Equal(t, image, tag(image+digest))
}
