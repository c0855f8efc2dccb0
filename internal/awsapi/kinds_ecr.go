package awsapi

import "regexp"

var ecrKinds = service{"ecr", []Kind{
	{Name: "Repository", Versions: toBeta2, HoldsData: true,
		Naming: NameRule{min: 2, max: 256, letters: repositoryLetters},
		Terraform: Mapping{Type: "ecr_repository", Fills: "name",
			Refs: "encryption_configuration.kms_key>kms/Key.arn"},
		Listing: Listing{Call: "DescribeRepositories", Items: "repositories", Name: "{repositoryName}"}},
	{Name: "LifecyclePolicy", Versions: toBeta1,
		Parent:    Parent{Field: "repository", Kind: "Repository", Single: true},
		Terraform: Mapping{Type: "ecr_lifecycle_policy", Refs: "repository>ecr/Repository.ext"},
		Listing:   repositorySetting("GetLifecyclePolicy")},
	{Name: "RepositoryPolicy", Versions: toBeta1,
		Parent:    Parent{Field: "repository", Kind: "Repository", Single: true},
		Terraform: Mapping{Type: "ecr_repository_policy", Refs: "repository>ecr/Repository.ext"},
		Listing:   repositorySetting("GetRepositoryPolicy")},
}}

var repositoryLetters = alphabet{regexp.MustCompile(`^[a-z0-9]+((\.|_|__|-+|/)[a-z0-9]+)*$`),
	"lower-case words with dots, hyphens, underscores or slashes between"}

func repositorySetting(call string) Listing {
	return Listing{Parent: "Repository", Call: call + " repositoryName={repositoryName}",
		Name: "{^repositoryName}", Spec: "repository={^repositoryName}", BySpec: true}
}
