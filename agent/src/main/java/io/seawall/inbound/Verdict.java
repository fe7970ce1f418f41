package io.seawall.inbound;

/**
 * What becomes of a request under an inbound policy: {@link AdmittedRequest} or {@link Rejection}.
 */
public interface Verdict {}
