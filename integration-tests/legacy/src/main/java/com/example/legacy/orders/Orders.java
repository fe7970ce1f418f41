package com.example.legacy.orders;

import javax.sql.DataSource;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.executor.ErrorContext;
import org.apache.ibatis.mapping.Environment;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.session.SqlSession;
import org.apache.ibatis.session.SqlSessionFactory;
import org.apache.ibatis.session.SqlSessionFactoryBuilder;
import org.apache.ibatis.transaction.jdbc.JdbcTransactionFactory;

/** Writes with MyBatis, in a transaction. */
public final class Orders {
  interface Mapper {
    @Insert("insert into orders select #{seconds} from pg_sleep(#{seconds})")
    void insert(double seconds);
  }

  private final SqlSessionFactory sessions;

  public Orders(DataSource pool) {
    Configuration configuration =
        new Configuration(new Environment("main", new JdbcTransactionFactory(), pool));
    configuration.addMapper(Mapper.class);
    sessions = new SqlSessionFactoryBuilder().build(configuration);
    // MyBatis leaves this on the thread, where it would keep the class loader.
    ErrorContext.instance().reset();
  }

  /** The database takes this many seconds over it. */
  public String place(double seconds) {
    try (SqlSession session = sessions.openSession()) {
      session.getMapper(Mapper.class).insert(seconds);
      session.commit();
      return "placed";
    }
  }
}
