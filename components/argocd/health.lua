-- awslab: the health of managed resources, catalog objects, packages and provider configs.
local conditions = {}
for _, condition in ipairs((obj.status or {}).conditions or {}) do
  conditions[condition.type] = condition
end

local function result(status, condition, otherwise)
  return {status = status, message = (condition and (condition.message or condition.reason)) or otherwise}
end

-- A condition that describes an earlier spec says nothing about this one.
local function is(name, status)
  local condition = conditions[name]
  return condition ~= nil and condition.status == status
    and (condition.observedGeneration or obj.metadata.generation or 0) >= (obj.metadata.generation or 0)
end

if obj.kind == "ProviderConfig" or obj.kind == "ClusterProviderConfig" or obj.kind == "ProviderConfigUsage" then
  if conditions.Ready and conditions.Ready.status == "False" then
    return result("Degraded", conditions.Ready)
  end
  return result("Healthy", nil, "")
end

if obj.apiVersion == "pkg.crossplane.io/v1" then
  if is("Installed", "True") and is("Healthy", "True") then
    return result("Healthy", nil, "")
  end
  -- Without a message, it is only on its way.
  if is("Installed", "False") and conditions.Installed.message then
    return result("Degraded", conditions.Installed)
  end
  return result("Progressing", conditions.Healthy, "installing")
end

-- Crossplane may stamp an earlier spec's result with this generation, so a catalog object says which one it composed.
local composed = conditions.PartsSynced and obj.status.observedGeneration
if composed and composed < obj.metadata.generation and not is("Synced", "False") then
  return result("Progressing", nil, "not reconciled yet")
end

for _, name in ipairs({"Synced", "PartsSynced", "LastAsyncOperation"}) do
  if is(name, "False") then
    return result("Degraded", conditions[name])
  end
end
if obj.metadata.deletionTimestamp then
  return result("Progressing", nil, "being deleted")
end
if not is("Synced", "True") then
  return result("Progressing", nil, "not reconciled yet")
end
-- Ready is about the outside world, and the provider does not stamp it again for each spec.
if conditions.Ready and conditions.Ready.status == "True" then
  return result("Healthy", nil, "")
end
return result("Progressing", conditions.Ready, "being created")
