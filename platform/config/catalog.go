package config

import (
	"cmp"
	"slices"

	"k8s-lab.local/awslab/components/catalog/compose"
)

// Compose describes the stack to its catalog. It is nil if the catalog is off.
func (c *Config) Compose() *compose.Catalog {
	if !*c.Catalog.Enabled {
		return nil
	}
	out := c.Outputs()
	catalog := compose.Catalog{
		AccountID: out.AccountID, NamePrefix: c.NamePrefix, Region: c.Region, Endpoint: out.Endpoints.InCluster,
		Engines: c.Engines(), Unavailable: map[string]string{}, Teams: map[string]compose.Team{},
		Services: out.Services, RegistryMirror: c.RegistryMirror, PermissionSets: map[string]string{},
	}
	if c.Lab() {
		catalog.StorageClass = c.LocalStack.Persistence.StorageClass
	} else {
		catalog.PodIdentity = c.AWS.Identity == IdentityPodIdentity
		catalog.DefaultTags, catalog.AllowedRegions = c.AWS.DefaultTags, c.AWS.AllowedRegions
		catalog.Authorities = map[string]string{"rds": c.AWS.RDSCertificates}
		catalog = catalog.On(compose.Infrastructure{
			ClusterName: c.AWS.ClusterName, OIDCIssuer: c.AWS.OIDCIssuer, PermissionsBoundaryARN: c.AWS.PermissionsBoundaryARN,
			SubnetIDs: c.AWS.SubnetIDs, SecurityGroupIDs: c.AWS.SecurityGroupIDs,
		})
	}
	for _, e := range catalog.Engines {
		if !slices.Contains(c.Catalog.Engines, e.Name) {
			why := "the stack does not list it in awslab:catalog.engines"
			if c.defaultedEngines {
				why = "the stack does not list " + e.Service + " in awslab:services"
			}
			catalog.Unavailable[e.Name] = cmp.Or(c.whyNot(e), why)
		}
	}
	for name, team := range c.Teams {
		catalog.Teams[name] = team.compose()
	}
	for name, set := range c.PermissionSets {
		catalog.PermissionSets[name] = c.Document(set)
	}
	return &catalog
}

// compose describes the team to the catalog. It leaves out an adoptable item that validation refuses for its form.
func (t Team) compose() compose.Team {
	team := compose.Team{Namespaces: t.Namespaces, AllowedEngines: t.AllowedEngines, PermissionSets: t.PermissionSets}
	for _, text := range t.Adoptable {
		item, err := compose.ParseAdoptable(text)
		if err == nil {
			team.Adoptable = append(team.Adoptable, item)
		}
	}
	return team
}
