package io.bifocal.workers.dataset;

import io.bifocal.workers.activity.Pulse;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import javax.sql.DataSource;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.configuration.support.MapJobRegistry;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.JobExecutionException;
import org.springframework.batch.core.job.builder.JobBuilder;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.batch.core.job.parameters.JobParametersBuilder;
import org.springframework.batch.core.launch.support.TaskExecutorJobOperator;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.repository.support.JdbcJobRepositoryFactoryBean;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.builder.ChunkOrientedStepBuilder;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.stereotype.Component;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.annotation.Isolation;

/** Runs work over a fixed list as a Spring Batch job on Postgres, which a later run takes up where it stopped. */
@Component
class BatchJobs {
    /** About a second of decoding on one core, which dwarfs the cost of a commit. */
    private static final int CHUNK = 256;

    private final JobRepository repository;
    private final TaskExecutorJobOperator operator = new TaskExecutorJobOperator();
    private final PlatformTransactionManager transactions;

    BatchJobs(DataSource dataSource, PlatformTransactionManager transactions) throws Exception {
        this.transactions = transactions;
        var factory = new JdbcJobRepositoryFactoryBean();
        factory.setDataSource(dataSource);
        factory.setTransactionManager(transactions);
        // The default, serializable, makes unrelated jobs that start together fail. A unique key prevents duplicates.
        factory.setIsolationLevelForCreateEnum(Isolation.READ_COMMITTED);
        factory.afterPropertiesSet();
        repository = factory.getObject();
        operator.setJobRepository(repository);
        operator.setJobRegistry(new MapJobRegistry());
        operator.afterPropertiesSet();
    }

    /**
     * Processes the positions 0 to {@code count} − 1 on all cores. Each chunk's results are written in the transaction
     * that records the chunk as done.
     *
     * @param key names the list: a run with the same job name and key continues the last one
     */
    <T> void run(
            String name, String key, int count, Pulse pulse, IntFunction<T> work, Consumer<List<? extends T>> writer) {
        pulse.reached(0, count);
        if (count == 0) {
            return;
        }
        JobParameters parameters =
                new JobParametersBuilder().addString("key", key).toJobParameters();
        JobExecution last = repository.getLastJobExecution(name, parameters);
        if (last != null && last.isRunning()) {
            // Its worker is lost. Should that wake, the version check on its execution stops it.
            operator.recover(last);
        }
        if (last == null || last.getStatus() != BatchStatus.COMPLETED) {
            JobExecution execution;
            try (ExecutorService threads = Threads.pool()) {
                Step step = new ChunkOrientedStepBuilder<T, T>(name, repository, CHUNK)
                        .transactionManager(transactions)
                        .reader(new Ahead<>(
                                count, 2 * CHUNK, pulse, position -> threads.submit(() -> work.apply(position))))
                        .writer(chunk -> writer.accept(chunk.getItems()))
                        .build();
                execution = start(name, step, parameters);
            }
            if (execution.getStatus() != BatchStatus.COMPLETED) {
                pulse.throwIfStopping();
                Throwable cause =
                        execution.getAllFailureExceptions().stream().findFirst().orElse(null);
                throw new IllegalStateException(
                        name + " stopped: "
                                + (cause == null
                                        ? execution.getStatus()
                                        : NestedExceptionUtils.getMostSpecificCause(cause)),
                        cause);
            }
        }
        pulse.note(count, count);
    }

    private JobExecution start(String name, Step step, JobParameters parameters) {
        try {
            return operator.start(new JobBuilder(name, repository).start(step).build(), parameters);
        } catch (JobExecutionException e) {
            throw new IllegalStateException(e);
        }
    }
}
