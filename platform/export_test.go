package platform

// StackKeys is stackKeys for the tests.
var StackKeys = stackKeys
