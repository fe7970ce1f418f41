package io.seawall.lifecycle;

import io.seawall.jvm.log.Log;
import io.seawall.policy.Mode;
import io.seawall.policy.PolicyFile;
import io.seawall.policy.yaml.InvalidPolicyException;
import io.seawall.policy.yaml.PolicyReader;
import java.io.File;
import java.math.BigInteger;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import org.jspecify.annotations.Nullable;

/** One valid state of the policy file. */
public final class Revision {
  public final PolicyFile content;

  final File file;
  final byte[] bytes;
  final Mode ceiling;
  private @Nullable String checksum;

  Revision(File file, byte[] bytes, Mode ceiling) throws InvalidPolicyException {
    this.file = file;
    this.bytes = bytes;
    this.ceiling = ceiling;
    content = PolicyReader.read(file, bytes, ceiling);
  }

  public static Revision read(File file, Mode ceiling) throws InvalidPolicyException {
    try {
      return new Revision(file, PolicyReader.bytesOf(file), ceiling);
    } catch (OutOfMemoryError nameless) {
      throw new OutOfMemoryError("there is not enough memory to read " + file);
    }
  }

  void directTheLog() {
    Log.writeAs(content.outputs.logsJson, content.outputs.logFile);
  }

  /** As sha256sum prints it. */
  synchronized String checksum() {
    if (checksum == null) {
      checksum = digestOf(bytes);
    }
    return checksum;
  }

  private static String digestOf(byte[] bytes) {
    try {
      byte[] digest = MessageDigest.getInstance("SHA-256").digest(bytes);
      return String.format("%064x", new BigInteger(1, digest));
    } catch (NoSuchAlgorithmException everyJdkHasIt) {
      throw new IllegalStateException(everyJdkHasIt);
    }
  }
}
