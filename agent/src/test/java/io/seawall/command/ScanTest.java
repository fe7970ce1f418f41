package io.seawall.command;

import static io.seawall.command.Result.run;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.Opcodes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScanTest {
  @TempDir Path directory;

  @Test
  void findsSitesAndUncoveredClientsInNestedArchives() throws IOException {
    byte[] war =
        zip(
            Map.of(
                "WEB-INF/classes/com/acme/Dao.class", calling("com/acme/Dao"),
                "WEB-INF/lib/orm.jar", zip(Map.of("A.class", calling("org/hibernate/Loader"))),
                "WEB-INF/lib/netty.jar",
                    zip(
                        Map.of(
                            "B.class",
                            calling("com/acme/Own", "io/netty/bootstrap/Bootstrap", "connect"))),
                "__MACOSX/._Dao.class", new byte[9]));
    String ear = file("shop.ear", zip(Map.of("shop.war", war)));
    Result result = run("scan", directory.toString());
    assertThat(result.status()).isZero();
    assertThat(result.out())
        .contains(
            "Read 3 classes",
            "com.acme.Dao.load  JDBC getConnection",
            "orm.jar: JDBC (1)",
            "Netty, in " + ear + "!/shop.war!/WEB-INF/lib/netty.jar")
        .doesNotContain("org.hibernate");
    assertThat(run("scan", "--all", ear).out()).contains("org.hibernate.Loader.load");
  }

  @Test
  void findsReactiveCallsAndNoUncoveredClientBeneathThem() throws IOException {
    String webClient = "org/springframework/web/reactive/function/client/WebClient";
    byte[] jar =
        zip(
            Map.of(
                "A.class", calling("com/acme/A", webClient, "post"),
                "B.class", calling("com/acme/B", "reactor/netty/http/client/HttpClient", "get"),
                "C.class", calling("reactor/netty/http/client/HttpClientConnect"),
                "D.class",
                    calling("io/netty/resolver/dns/D", "io/netty/bootstrap/Bootstrap", "bind")));
    assertThat(run("scan", file("shop.jar", jar)).out())
        .contains(
            "com.acme.A.load  WebClient post",
            "com.acme.B.load  Reactor Netty get",
            "a policy must name: none");
  }

  @Test
  void leadsWithEachClientUnderTheMatchThatCoversIt() throws IOException {
    Map<String, byte[]> classes = new HashMap<>();
    for (int i = 0; i < 100; i++) {
      classes.put(i + ".class", calling("com/acme/Dao" + i));
    }
    classes.put("A.class", calling("com/acme/A", "javax/naming/ldap/LdapContext", "search"));
    classes.put("B.class", calling("com/acme/B", "jakarta/ws/rs/client/Invocation$Builder", "get"));
    classes.put("C.class", calling("com/jcraft/jsch/Session", "java/net/Socket", "<init>"));
    classes.put("D.class", calling("redis/clients/jedis/Protocol", "a/B", "c"));
    classes.put("E.class", calling("io/r2dbc/spi/Statement", "a/B", "c"));
    classes.put("F.class", calling("shaded/okhttp3/internal/http/HttpEngine", "a/B", "c"));
    assertThat(run("scan", file("shop.jar", zip(classes))).out())
        .startsWith(
            """
            Read 106 classes.

            Clients, by what a policy's match needs. A number counts the sites in your own code.
              host
                JAX-RS (1), JDBC (100)
              protocol: redis
                Jedis
              protocol: tcp
                a relocated OkHttp, JNDI LDAP (1), Socket
              call: ["com.jcraft.jsch.Session#connect", "com.jcraft.jsch.ChannelSftp#*"]
                JSch
              call: "your.Class#method", around each use of
                R2DBC

            """);
  }

  @Test
  void refusesWhatIsMissingDamagedOrPastALimit() throws IOException {
    byte[] good = zip(Map.of("A.class", calling("A")));
    byte[] cut = Arrays.copyOf(good, good.length - 30);
    run("scan", "absent.jar").assertRefused("absent.jar", "no such file");
    run("scan", file("a.jar", cut)).assertRefused("a.jar", "damaged");
    run("scan", file("a.jar", zip(Map.of("b.jar", cut)))).assertRefused("a.jar!/b.jar", "damaged");
    run("scan", file("a.jar", zip(Map.of("A.class", new byte[17 << 20]))))
        .assertRefused("A.class", "16 MiB");
    byte[] nested = good;
    for (int depth = 0; depth < 4; depth++) {
      nested = zip(Map.of("n.jar", nested));
    }
    run("scan", file("a.jar", nested)).assertRefused("4 deep");
  }

  @Test
  void aDamagedClassIsNamedAndTheRestAreListed() throws IOException {
    Result result =
        run(
            "scan",
            file("a.jar", zip(Map.of("A.class", calling("A"), "B\u001b.class", new byte[3]))));
    result.assertRefused("B?.class is damaged");
    assertThat(result.out()).contains("A.load");
  }

  private static byte[] calling(String className) {
    return calling(className, "java/sql/DriverManager", "getConnection");
  }

  private static byte[] calling(String className, String owner, String method) {
    ClassWriter writer = new ClassWriter(0);
    writer.visit(Opcodes.V1_8, 0, className, null, "java/lang/Object", null);
    writer
        .visitMethod(0, "load", "()V", null, null)
        .visitMethodInsn(Opcodes.INVOKESTATIC, owner, method, "()V", false);
    return writer.toByteArray();
  }

  private static byte[] zip(Map<String, byte[]> entries) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
        zip.putNextEntry(new ZipEntry(entry.getKey()));
        zip.write(entry.getValue());
      }
    }
    return bytes.toByteArray();
  }

  private String file(String name, byte[] bytes) throws IOException {
    return Files.write(directory.resolve(name), bytes).toString();
  }
}
