package io.seawall.command.scan;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.FileVisitOption.FOLLOW_LINKS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.stream.Collectors.toList;

import io.seawall.jvm.log.Text;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/** Finds the class files in directories and archives, nested ones too, within limits. */
public final class ClassFiles {
  private static final long MIB = 1024 * 1024;
  private static final long LARGEST_CLASS = 16 * MIB;
  private static final long LARGEST_NESTED_ARCHIVE = 1024 * MIB;
  private static final long MOST_UNPACKED = 8192 * MIB;
  private static final int DEEPEST = 4;
  private static final long PROGRESS_NANOS = SECONDS.toNanos(2);

  public interface Visitor {
    void visit(String container, String entry, byte[] classFile);
  }

  private final Visitor visitor;
  private final Consumer<String> progress;
  private long lastProgress = System.nanoTime();
  private long classes;
  private long unpacked;

  public ClassFiles(Visitor visitor, Consumer<String> progress) {
    this.visitor = visitor;
    this.progress = progress;
  }

  /** An exception's message names the file and what is wrong with it. */
  public void walk(Path input) throws IOException {
    if (!Files.exists(input)) {
      throw new IOException(input + ": there is no such file or directory");
    }
    if (!Files.isDirectory(input)) {
      readFile(input, input.toString());
      return;
    }
    List<Path> files;
    try (Stream<Path> all = Files.walk(input, FOLLOW_LINKS)) {
      files =
          all.filter(file -> isWanted(file.toString()) && Files.isRegularFile(file))
              .sorted()
              .collect(toList());
    } catch (UncheckedIOException e) {
      throw new IOException(
          input + ": not all of it can be listed; check its permissions and links", e);
    }
    for (Path file : files) {
      readFile(file, input.toString());
    }
  }

  private void readFile(Path file, String container) throws IOException {
    if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
      throw new IOException(file + ": it is not a file that can be read");
    }
    if (isClass(file.toString())) {
      try (InputStream in = Files.newInputStream(file)) {
        readClass(in, container, file.toString());
      }
    } else {
      readArchive(file, file.toString(), 1);
    }
  }

  private void readArchive(Path file, String name, int depth) throws IOException {
    if (depth > DEEPEST) {
      throw new IOException(name + ": archives are nested more than " + DEEPEST + " deep");
    }
    try (ZipFile archive = new ZipFile(file.toFile(), ISO_8859_1)) {
      for (ZipEntry entry : Collections.list(archive.entries())) {
        if (isWanted(entry.getName())) {
          try (InputStream in = archive.getInputStream(entry)) {
            if (isClass(entry.getName())) {
              readClass(in, name, entry.getName());
            } else {
              readNested(in, name + "!/" + entry.getName(), depth + 1);
            }
          }
        }
      }
    } catch (ZipException | EOFException | IllegalArgumentException e) {
      throw new IOException(name + ": it is damaged, cut short, or not a jar, war or ear", e);
    }
  }

  /** Through a file, since only an archive's directory, at its end, shows that it is whole. */
  private void readNested(InputStream in, String name, int depth) throws IOException {
    Path copy = Files.createTempFile("seawall-scan", ".zip");
    try {
      try (OutputStream out = Files.newOutputStream(copy)) {
        unpack(in, out, LARGEST_NESTED_ARCHIVE, name);
      }
      readArchive(copy, name, depth);
    } finally {
      Files.delete(copy);
    }
  }

  private void readClass(InputStream in, String container, String entry) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    unpack(in, bytes, LARGEST_CLASS, container + ": " + entry);
    visitor.visit(container, entry, bytes.toByteArray());
    classes++;
    if (System.nanoTime() - lastProgress > PROGRESS_NANOS) {
      lastProgress = System.nanoTime();
      progress.accept(classes + " classes read, now in " + Text.printable(container));
    }
  }

  /** Counts the bytes, since the size that an entry declares may be false. */
  private void unpack(InputStream in, OutputStream out, long limit, String name)
      throws IOException {
    byte[] buffer = new byte[8192];
    long size = 0;
    for (int read = in.read(buffer); read >= 0; read = in.read(buffer)) {
      size += read;
      unpacked += read;
      if (size > limit) {
        throw new IOException(name + ": it is larger than the limit of " + limit / MIB + " MiB");
      }
      if (unpacked > MOST_UNPACKED) {
        throw new IOException(
            name + ": the scan has unpacked its limit of 8 GiB; scan fewer files at once");
      }
      out.write(buffer, 0, read);
    }
  }

  /** Archives made on macOS hold a twin of each file, whose name begins with "._". */
  private static boolean isWanted(String name) {
    return !name.contains("/._")
        && !name.startsWith("._")
        && (isClass(name) || name.toLowerCase(Locale.ROOT).matches("(?s).*\\.[jwe]ar"));
  }

  private static boolean isClass(String name) {
    return name.endsWith(".class");
  }
}
