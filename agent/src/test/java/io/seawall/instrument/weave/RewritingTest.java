package io.seawall.instrument.weave;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.seawall.instrument.hook.SampleClient;
import io.seawall.jvm.OwnClasses;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rewritten classes, run through the real bridge and dispatcher. */
class RewritingTest {
  private static final String APPLICATION = SampleApplication.class.getName();
  private static final String MIXED = "1 2.5 c 4 true";

  private final Transformer transformer = new Transformer(SampleClient.HOOKS, client -> false);
  private final List<String> received = new ArrayList<>();
  private final List<String> sites = new ArrayList<>();

  private final ClassLoader rewriting =
      new ClassLoader(getClass().getClassLoader()) {
        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
          if (!name.startsWith(APPLICATION) || findLoadedClass(name) != null) {
            return super.loadClass(name, resolve);
          }
          try {
            byte[] bytes = OwnClasses.bytesOf(name);
            byte[] changed = transformer.transform(this, name.replace('.', '/'), null, null, bytes);
            byte[] used = changed != null ? changed : bytes;
            return defineClass(name, used, 0, used.length);
          } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
          }
        }
      };

  @BeforeEach
  void noteEachInterception() {
    SampleClient.script =
        invocation -> {
          sites.add(invocation.site());
          return invocation.proceed();
        };
  }

  private Object call(String way, RuntimeException failure) throws Throwable {
    try {
      return rewriting
          .loadClass(APPLICATION)
          .getMethod("call", String.class, List.class, RuntimeException.class)
          .invoke(null, way, received, failure);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"site", "lambda"})
  void aCallSiteIsInterceptedOnceWithItsArgumentsAndItsClass(String way) throws Throwable {
    assertThat(call(way, null)).isEqualTo(5L);
    assertThat(received).containsExactly(MIXED);
    assertThat(sites).containsExactly(APPLICATION);
  }

  @ParameterizedTest
  @ValueSource(strings = {"vendor type", "method reference", "reflection"})
  void aCallWithNoRewrittenSiteIsInterceptedOnce(String way) throws Throwable {
    call(way, null);
    assertThat(received).hasSize(1);
    assertThat(sites).containsExactly((String) null);
  }

  @ParameterizedTest
  @ValueSource(strings = {"override", "override by its own type"})
  void anOverrideThatCallsSuperRunsOnce(String way) throws Throwable {
    call(way, null);
    assertThat(received).containsExactly("override", "ping");
  }

  @Test
  void aFaultBeforeTheRealCallLeavesItToRunOnce() throws Throwable {
    SampleClient.script =
        invocation -> {
          throw new NoClassDefFoundError("injected");
        };
    assertThat(call("site", null)).isEqualTo(5L);
    assertThat(call("vendor type", null)).isEqualTo(5L);
    assertThat(received).containsExactly(MIXED, MIXED);
  }

  @Test
  void aFaultAfterTheRealCallKeepsItsResultOrItsException() throws Throwable {
    SampleClient.script =
        invocation -> {
          try {
            invocation.proceed();
          } catch (ArithmeticException real) {
            throw new IllegalStateException("injected", real);
          }
          throw new IllegalStateException("injected");
        };
    RuntimeException real = new ArithmeticException();
    assertThat(call("site", null)).isEqualTo(5L);
    assertThatThrownBy(() -> call("site", real)).isSameAs(real);
    assertThat(received).containsExactly(MIXED, MIXED);
  }

  @Test
  void aRefusalReachesTheApplicationAndTheRealCallNeverRuns() {
    SampleClient.script =
        invocation -> {
          throw new IOException("refused");
        };
    assertThatThrownBy(() -> call("site", null)).hasMessage("refused");
    assertThat(received).isEmpty();
  }

  @Test
  void aClassThatCallsNoClientOrCannotBeReadIsLeftAsItIs() throws IOException {
    byte[] unrelated = OwnClasses.bytesOf(HookIndex.class.getName());
    assertThat(transformer.transform(rewriting, "a/B", null, null, unrelated)).isNull();
    byte[] fromTheFuture = OwnClasses.bytesOf(APPLICATION);
    fromTheFuture[7] = 127;
    assertThat(transformer.transform(rewriting, "a/B", null, null, fromTheFuture)).isNull();
  }
}
