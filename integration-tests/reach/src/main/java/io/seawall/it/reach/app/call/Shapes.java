package io.seawall.it.reach.app.call;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;

/** Methods of every shape. Each job calls one, and gives what it returned. */
public final class Shapes {
  private Shapes() {}

  public interface Port<T> {
    String send(T message);

    default String ping() {
      return "ping";
    }
  }

  static class Direct implements Port<String> {
    @Override
    public String send(String message) {
      return "sent " + message;
    }

    public String other() {
      return "other";
    }
  }

  static final class Overriding extends Direct {
    @Override
    public String send(String message) {
      return super.send(message) + " again";
    }
  }

  /** It knows nothing of the interface that one of its subclasses implements. */
  public static class Base {
    public String send(Object message) {
      return "base";
    }
  }

  static final class Heir extends Base implements Port<Object> {}

  static final class Plain {
    private int depth;

    Plain() {
      depth = 0;
    }

    private static synchronized long sum(
        byte a, long b, double c, boolean d, char e, float f, short g, int... rest) {
      return (long) (a + b + c + (d ? 1 : 0) + e + f + g + rest.length);
    }

    synchronized int recurse(int left) {
      if (left > 0) {
        depth++;
        return recurse(left - 1);
      }
      return Thread.holdsLock(this) ? depth : -1;
    }

    int depth() {
      return depth;
    }

    public String close() {
      return "closed";
    }

    @Override
    public String toString() {
      return "plain";
    }
  }

  /** Its class file is also valid as one of Java 1.4. */
  public static final class Ancient {
    private Ancient() {}

    public static String greet(String name) {
      return "hello ".concat(name);
    }
  }

  /** Sees only the JDK, and has no resources. */
  private static final class Blind extends ClassLoader {
    Blind() {
      super(null);
    }

    Class<?> define(int version) throws IOException {
      ByteArrayOutputStream file = new ByteArrayOutputStream();
      try (InputStream in = Shapes.class.getResourceAsStream("Shapes$Ancient.class")) {
        for (int next = in.read(); next >= 0; next = in.read()) {
          file.write(file.size() == 7 ? version : next);
        }
      }
      return defineClass(null, file.toByteArray(), 0, file.size());
    }
  }

  public static Object call(String[] words) throws Throwable {
    switch (words[0]) {
      case "static":
        return Plain.sum((byte) 1, 2, 3, true, 'a', 4, (short) 5, 7, 7);
      case "recursive":
        return new Plain().recurse(5);
      case "getter":
        return new Plain().depth();
      case "close":
        return new Plain().close();
      case "toString":
        return new Plain().toString();
      case "implementation":
        return sendBy(new Direct());
      case "super":
        return sendBy(new Overriding());
      case "default":
        return new Direct().ping();
      case "other":
        return new Direct().other();
      case "base":
        return new Base().send("");
      case "inherited":
        // By name, or the verifier would load it with this class.
        Class<?> heir = Class.forName(Shapes.class.getName() + "$Heir");
        Port<?> port = heir.asSubclass(Port.class).getDeclaredConstructor().newInstance();
        return port.send(null);
      case "proxy":
        Class<?>[] types = {Port.class};
        ClassLoader loader = Port.class.getClassLoader();
        return ((Port<?>) Proxy.newProxyInstance(loader, types, (p, m, a) -> "proxy")).send(null);
      case "lambda":
        return sendBy(message -> "lambda");
      default:
        try {
          Class<?> ancient = new Blind().define(Integer.parseInt(words[0]));
          return ancient.getMethod("greet", String.class).invoke(null, "you");
        } catch (InvocationTargetException e) {
          throw e.getCause();
        }
    }
  }

  private static String sendBy(Port<String> port) {
    return port.send("it");
  }
}
