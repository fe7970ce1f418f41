package io.seawall.it.http.app;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/**
 * Replaces the JVM's name service, so that every name is loopback and no look-up leaves the
 * process. A name that starts with "blocked" first waits at the gate of that name. One such as
 * "at-2-1.seawall.test" has the addresses 127.0.0.2 and 127.0.0.1.
 */
final class Names {
  private Names() {}

  static void install() throws ReflectiveOperationException {
    for (Field field : InetAddress.class.getDeclaredFields()) {
      // The field has one name in Java 8, another up to 17, and a third since.
      if (field.getName().matches("nameServices|nameService|resolver")) {
        boolean list = field.getType() == List.class;
        Class<?> type =
            list ? Class.forName("sun.net.spi.nameservice.NameService") : field.getType();
        Object stub =
            Proxy.newProxyInstance(null, new Class<?>[] {type}, (p, m, a) -> answer(m, a[0]));
        field.setAccessible(true);
        field.set(null, list ? Collections.singletonList(stub) : stub);
        return;
      }
    }
    throw new NoSuchFieldException("InetAddress has no name service to replace");
  }

  private static Object answer(Method method, Object question) throws UnknownHostException {
    if (!(question instanceof String)) {
      throw new UnknownHostException("No reverse look-ups");
    }
    String name = (String) question;
    if (name.startsWith("blocked")) {
      Gates.await(name);
    }
    String[] endings =
        name.startsWith("at-")
            ? name.substring("at-".length(), name.indexOf('.')).split("-", -1)
            : new String[] {"1"};
    InetAddress[] addresses = new InetAddress[endings.length];
    for (int i = 0; i < endings.length; i++) {
      addresses[i] =
          InetAddress.getByAddress(name, new byte[] {127, 0, 0, Byte.parseByte(endings[i])});
    }
    return method.getReturnType() == Stream.class ? Stream.of(addresses) : addresses;
  }
}
