package com.example.probe;

/** A way to make one remote call. */
interface Way {
  Object call(String address) throws Exception;
}
