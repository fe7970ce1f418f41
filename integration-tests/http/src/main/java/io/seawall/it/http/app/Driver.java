package io.seawall.it.http.app;

/** Makes calls with one HTTP client, as an application would. */
public interface Driver {
  /** Makes the call that the job describes and returns when the whole body has been read. */
  void call(Job job) throws Exception;
}
