package request

import (
	"encoding/base64"
	"maps"
	"regexp"
	"slices"
	"strings"
)

var kmsKeys = keys{
	"kms:EncryptionAlgorithm": "EncryptionAlgorithm", "kms:SigningAlgorithm": "SigningAlgorithm",
	"kms:MacAlgorithm": "MacAlgorithm", "kms:MessageType": "MessageType", "kms:DataKeyPairSpec": "KeyPairSpec",
	"kms:GranteePrincipal": "GranteePrincipal", "kms:RetiringPrincipal": "RetiringPrincipal",
	"kms:GrantOperations": "Operations", "kms:BypassPolicyLockoutSafetyCheck": "BypassPolicyLockoutSafetyCheck",
	"kms:ScheduleKeyDeletionPendingWindowInDays": "PendingWindowInDays",
}

var kmsRules = []rule{
	{keys: kmsKeys, also: useKey, operations: `Encrypt Decrypt GenerateDataKey GenerateDataKeyWithoutPlaintext
		GenerateDataKeyPair GenerateDataKeyPairWithoutPlaintext Sign Verify GenerateMac VerifyMac DeriveSharedSecret
		GetPublicKey DescribeKey EnableKey DisableKey UpdateKeyDescription ScheduleKeyDeletion CancelKeyDeletion
		GetKeyPolicy PutKeyPolicy ListKeyPolicies GetKeyRotationStatus EnableKeyRotation DisableKeyRotation
		RotateKeyOnDemand ListKeyRotations CreateGrant ListGrants RevokeGrant RetireGrant ListResourceTags TagResource
		UntagResource GetParametersForImport ImportKeyMaterial DeleteImportedKeyMaterial ReplicateKey
		UpdatePrimaryRegion`},
	{operations: "ReEncrypt", also: func(in *reading) {
		in.needKey("ReEncryptFrom", "SourceKeyId", "SourceEncryptionContext")
		in.needKey("ReEncryptTo", "DestinationKeyId", "DestinationEncryptionContext")
	}},
	{on: noResource, operations: "CreateKey", tagging: "TagResource", keys: keys{
		"kms:KeySpec": "KeySpec", "kms:KeyUsage": "KeyUsage", "kms:KeyOrigin": "Origin", "kms:MultiRegion": "MultiRegion",
		"kms:BypassPolicyLockoutSafetyCheck": "BypassPolicyLockoutSafetyCheck",
	}},
	{on: together(named("", "AliasName"), named("key/", "TargetKeyId")),
		operations: "CreateAlias UpdateAlias DeleteAlias"},
	{on: noResource, operations: "ListKeys ListAliases ListRetirableGrants GenerateRandom"},
}

func useKey(in *reading) { in.needKey(in.Operation, "KeyId", "EncryptionContext") }

// needKey adds an action on the key that a field names, by its ID, its alias or the ARN of either.
func (in *reading) needKey(action, keyField, contextField string) {
	id, kind := in.fields.text(keyField), "key/"
	if id == "" && (action == "Decrypt" || action == "ReEncryptFrom") {
		id = sealingKey(in.fields.text("CiphertextBlob"))
	}
	if strings.HasPrefix(id, "alias/") {
		kind = ""
	}
	resource := in.arnOf(kind, id)
	context := in.need(action, resource)
	if _, alias, found := strings.Cut(resource, ":alias/"); found {
		context["kms:RequestAlias"] = []string{"alias/" + alias}
	}
	pairs, _ := in.fields[contextField].(map[string]any)
	for _, name := range slices.Sorted(maps.Keys(pairs)) {
		value, _ := pairs[name].(string)
		context["kms:EncryptionContext:"+name] = []string{value}
		context["kms:EncryptionContextKeys"] = append(context["kms:EncryptionContextKeys"], name)
	}
}

var keyID = regexp.MustCompile(`^(mrk-[0-9a-f]{32}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})`)

// sealingKey is the ID of the key that made a ciphertext, or "". Those of moto and LocalStack start with it.
func sealingKey(ciphertext string) string {
	// What is not base64 has no key.
	decoded, _ := base64.StdEncoding.DecodeString(ciphertext)
	return string(keyID.Find(decoded))
}
