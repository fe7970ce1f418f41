package com.example.traced;

/** The ways in which the service calls out. */
public enum Client {
  URL,
  JDK,
  JDK_ASYNC,
  OKHTTP,
  OKHTTP_ASYNC,
  APACHE4,
  APACHE4_ASYNC,
  APACHE5,
  APACHE5_ASYNC,
  REACTOR,
  GRPC,
  GRPC_ASYNC,
  JEDIS,
  LETTUCE,
  JDBC,
  HIKARI;

  public boolean speaksHttp() {
    return compareTo(REACTOR) <= 0;
  }

  Object call(String target) throws Exception {
    switch (this) {
      case URL:
        return Http.url(target);
      case JDK:
      case JDK_ASYNC:
        return Http.jdk(target, this == JDK_ASYNC);
      case OKHTTP:
      case OKHTTP_ASYNC:
        return Http.okHttp(target, this == OKHTTP_ASYNC);
      case APACHE4:
      case APACHE4_ASYNC:
        return Http.apache4(target, this == APACHE4_ASYNC);
      case APACHE5:
      case APACHE5_ASYNC:
        return Http.apache5(target, this == APACHE5_ASYNC);
      case REACTOR:
        return Http.reactor(target);
      case GRPC:
      case GRPC_ASYNC:
        return Grpc.call(target, this == GRPC_ASYNC);
      case JEDIS:
        return Stores.jedis(target);
      case LETTUCE:
        return Stores.lettuce(target);
      default:
        return Stores.jdbc(target, this == HIKARI);
    }
  }
}
