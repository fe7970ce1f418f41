package io.seawall.policy.settings;

/**
 * Translates between gRPC's status codes and the HTTP statuses that a policy lists. The pairs are
 * those that google.rpc.Code documents.
 */
public final class GrpcCodes {
  private static final int UNKNOWN = 2;
  private static final int INVALID_ARGUMENT = 3;
  private static final int INTERNAL = 13;
  private static final int UNAVAILABLE = 14;

  /** By code, from OK to UNAUTHENTICATED. */
  private static final int[] STATUSES = {
    200, 499, 500, 400, 504, 404, 409, 403, 429, 400, 409, 400, 501, 500, 503, 500, 401
  };

  private GrpcCodes() {}

  public static int statusOf(int code) {
    return STATUSES[code < STATUSES.length ? code : UNKNOWN];
  }

  /** For an injected status. Never OK, since there is no message to go with it. */
  public static int codeOf(int status) {
    if (status == 500) {
      return INTERNAL;
    }
    for (int code = 1; code < STATUSES.length; code++) {
      if (STATUSES[code] == status) {
        return code;
      }
    }
    return status > 500 ? UNAVAILABLE : status >= 400 ? INVALID_ARGUMENT : UNKNOWN;
  }
}
