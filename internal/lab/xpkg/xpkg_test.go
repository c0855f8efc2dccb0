package xpkg

import (
	"testing"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/testutil"
)

func TestReadTakesTheMarkedLayerOrElseTheTopmostFile(t *testing.T) {
	layer := func(file, text string, annotations map[string]string) mutate.Addendum {
		layers, err := testutil.Image(t, "amd64", file, text).Layers()
		require.NoError(t, err)
		return mutate.Addendum{Layer: layers[0], Annotations: annotations}
	}
	image := func(layers ...mutate.Addendum) v1.Image {
		built, err := mutate.Append(empty.Image, layers...)
		require.NoError(t, err)
		return built
	}
	marked := layer("package.yaml", "marked", map[string]string{LayerKey: BaseLayer})
	lower, upper := layer("package.yaml", "lower", nil), layer("package.yaml", "upper", nil)
	program := layer("bin/package.yaml", "another file", nil)
	for want, content := range map[string]v1.Image{
		"marked": image(marked, upper), "upper": image(lower, upper, program), "lower": image(lower, program),
	} {
		text, err := Read(content)
		require.NoError(t, err)
		assert.Equal(t, want, string(text))
	}
	_, err := Read(image(program))
	assert.ErrorIs(t, err, ErrNotAPackage)
}
