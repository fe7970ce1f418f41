-- liquibase formatted sql
-- changeset tests:slow
create table migrated as select 0 as n from pg_sleep(2.5);
update migrated set n = n + 1 where pg_sleep(2.5) is not null;
