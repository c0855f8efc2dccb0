package request

// Cognito's calls for an application's own users are not signed, and IAM has no say in them.
var (
	cognitoIdentityRules = []rule{{operations: "GetId GetCredentialsForIdentity GetOpenIdToken UnlinkIdentity"}}
	cognitoUserRules     = []rule{{operations: `SignUp ConfirmSignUp ResendConfirmationCode InitiateAuth
		RespondToAuthChallenge GetTokensFromRefreshToken RevokeToken GlobalSignOut ForgotPassword ConfirmForgotPassword
		ChangePassword GetUser DeleteUser UpdateUserAttributes DeleteUserAttributes VerifyUserAttribute
		GetUserAttributeVerificationCode GetUserAuthFactors SetUserSettings SetUserMFAPreference AssociateSoftwareToken
		VerifySoftwareToken ConfirmDevice ForgetDevice GetDevice ListDevices UpdateDeviceStatus UpdateAuthEventFeedback
		StartWebAuthnRegistration CompleteWebAuthnRegistration ListWebAuthnCredentials DeleteWebAuthnCredential`}}
)
