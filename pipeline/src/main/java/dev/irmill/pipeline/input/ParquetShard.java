package dev.irmill.pipeline.input;

import dev.irmill.ir.CompileException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/** A Parquet file with a module in each row of its column {@code content}, as ComPile is published. */
final class ParquetShard implements Archive {
    private static final String COLUMN = "content";

    private final ParquetFileReader file;
    private final MessageType schema;
    private final String stem;
    private @Nullable RecordReader<Group> rows;
    private long leftInGroup;
    private long row;

    private ParquetShard(ParquetFileReader file, String name) throws IOException {
        MessageType whole = file.getFileMetaData().getSchema();
        boolean holdsBytes = whole.containsField(COLUMN)
                && whole.getType(COLUMN).isPrimitive()
                && whole.getType(COLUMN).asPrimitiveType().getPrimitiveTypeName() == PrimitiveTypeName.BINARY;
        if (!holdsBytes) {
            file.close();
            throw CompileException.invalid(name + " has no column '" + COLUMN + "' of bytes or text");
        }
        this.file = file;
        this.schema = new MessageType(whole.getName(), whole.getType(COLUMN));
        this.stem = name.substring(0, name.lastIndexOf('.'));
        file.setRequestedSchema(schema);
    }

    static Archive open(Path path, String name) throws IOException {
        ParquetReadOptions options = ParquetReadOptions.builder(new PlainParquetConfiguration())
                .usePageChecksumVerification()
                .build();
        ParquetFileReader file;
        try {
            file = ParquetFileReader.open(new LocalInputFile(path), options);
        } catch (RuntimeException e) {
            throw new IOException("it does not end as a Parquet file does", e);
        }
        return new ParquetShard(file, name);
    }

    /** A module is named by its row, counted from 0. */
    @Override
    public @Nullable Entry next() throws IOException {
        try {
            while (leftInGroup == 0) {
                PageReadStore group = file.readNextRowGroup();
                if (group == null) {
                    return null;
                }
                rows = new ColumnIOFactory()
                        .getColumnIO(schema)
                        .getRecordReader(group, new GroupRecordConverter(schema));
                leftInGroup = group.getRowCount();
            }
            leftInGroup--;
            Group record = Objects.requireNonNull(rows).read();
            boolean isPresent = record.getFieldRepetitionCount(0) > 0;
            byte[] module = isPresent ? record.getBinary(0, 0).getBytes() : new byte[0];
            return new Entry(
                    stem + "/" + row++ + ".bc", module.length, isPresent, false, new ByteArrayInputStream(module));
        } catch (RuntimeException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
