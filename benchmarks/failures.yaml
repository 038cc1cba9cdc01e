# Model-written failures, in the wordings of common tools. None has a `signature`.
#   example    the case's one log
#   pastes     the same failure, as another machine, release or wrapper prints it
#   lookalikes other failures with many of its words, for which there is no case here
- slug: libhccl-missing
  title: libhccl.so cannot be opened when torch_npu is imported
  example: |
    File "/opt/venv/lib/python3.10/site-packages/torch_npu/__init__.py", line 14, in <module>
      import torch_npu.npu
    ImportError: libhccl.so: cannot open shared object file: No such file or directory
  pastes:
    - |
      ImportError: libhccl.so: cannot open shared object file: No such file or directory. Please check that the cann package is installed.
      RuntimeError: Failed to load the backend extension: torch_npu.
  lookalikes:
    - "ImportError: libGL.so.1: cannot open shared object file: No such file or directory"
- slug: tbe-missing
  title: No module named 'tbe' while an operator is compiled
  example: |
    EC0010: Failed to import Python module [ModuleNotFoundError: No module named 'tbe'.].
    RuntimeError: SetPrecisionMode:build/CMakeFiles/torch_npu.dir/compiler_depend.ts:155 NPU function error: error code is 500001
  pastes:
    - |
      [rank2]: Traceback (most recent call last):
      [rank2]:   File "/srv/compile.py", line 8, in <module>
      [rank2]: ModuleNotFoundError: No module named 'tbe'
  lookalikes:
    - "ModuleNotFoundError: No module named 'sentencepiece'"
- slug: npu-out-of-memory
  title: NPU out of memory
  example: "RuntimeError: NPU out of memory. Tried to allocate 1.25 GiB (NPU 0; 60.97 GiB total capacity; 58.10 GiB already allocated; 310.20 MiB free; 59.30 GiB reserved in total by PyTorch)"
  pastes:
    - "[rank5]: torch.OutOfMemoryError: NPU out of memory. Tried to allocate 386.00 MiB (NPU 5; 29.50 GiB total capacity; 27.71 GiB already allocated; 27.71 GiB current active; 92.11 MiB free; 28.30 GiB reserved in total by PyTorch) If reserved memory is >> allocated memory try setting max_split_size_mb to avoid fragmentation."
  lookalikes:
    - "java.lang.OutOfMemoryError: Java heap space"
- slug: static-tls
  title: libgomp cannot allocate memory in static TLS block
  example: "ImportError: /usr/lib/python3.9/site-packages/scikit_learn.libs/libgomp-d22c30c5.so.1.0.0: cannot allocate memory in static TLS block"
  pastes:
    - "OSError: /lib/aarch64-linux-gnu/libgomp.so.1: cannot allocate memory in static TLS block"
  lookalikes:
    - "OSError: [Errno 12] Cannot allocate memory"
- slug: double-unsupported
  title: An operator is not implemented for DT_DOUBLE
  example: |
    RuntimeError: call aclnnMatmul failed, detail:EZ1001: [PID: 311] 2025-02-11-09:12:40.120.442 self not implemented for DT_DOUBLE, should be in dtype support list [DT_FLOAT,DT_FLOAT16,DT_BFLOAT16,].
  pastes:
    - |
      RuntimeError: call aclnnAddmm failed, detail:EZ1001: 2024-08-01-17:02:11.004.918 mat1 not implemented for DT_DOUBLE, should be in dtype support list [DT_FLOAT16,DT_FLOAT,].
      [ERROR] 2024-08-01-17:02:11 (PID:90, Device:0, RankID:-1) ERR01100 OPS call acl api failed
  lookalikes:
    - "RuntimeError: call aclnnAbs failed, detail:EZ1001: self not implemented for DT_COMPLEX64, should be in dtype support list [DT_FLOAT,DT_DOUBLE,DT_INT32,]."
- slug: port-in-use
  title: The server socket fails to listen because the address is already in use
  example: "RuntimeError: The server socket has failed to listen on any local network address. The server socket has failed to bind to [::]:29500 (errno: 98 - Address already in use)."
  pastes:
    - "torch.distributed.DistNetworkError: The server socket has failed to listen on any local network address. port: 6001, useIpv6: 0, code: -98, name: EADDRINUSE, message: address already in use"
  lookalikes:
    - "torch.distributed.DistNetworkError: The client socket has timed out after 900s while trying to connect to (192.0.2.4, 29500)."
- slug: kv-cache-too-small
  title: The model's max seq len is larger than the KV cache can store
  example: "ValueError: The model's max seq len (32768) is larger than the maximum number of tokens that can be stored in KV cache (11200). Try increasing `gpu_memory_utilization` or decreasing `max_model_len` when initializing the engine."
  pastes:
    - |
      ERROR 04-02 08:00:01 [engine.py:448] ValueError: The model's max seq len (131072) is larger than the maximum number of tokens that can be stored in KV cache (40960). Try increasing `gpu_memory_utilization`
      RuntimeError: Engine process failed to start. See stack trace for the root cause.
  lookalikes:
    - "ValueError: This model's maximum context length is 4096 tokens. However, you requested 5120 tokens."
- slug: header-too-large
  title: A safetensors file gives HeaderTooLarge
  example: "safetensors_rust.SafetensorError: Error while deserializing header: HeaderTooLarge"
  pastes:
    - |
      Loading checkpoint shards:   0%|          | 0/4 [00:00<?, ?it/s]
        File "/app/load.py", line 31, in load_state_dict
          with safe_open(checkpoint_file, framework="pt") as f:
      safetensors_rust.SafetensorError: Error while deserializing header: HeaderTooLarge
  lookalikes:
    - "safetensors_rust.SafetensorError: Error while deserializing header: MetadataIncompleteBuffer"
- slug: shared-memory-small
  title: A DataLoader worker dies of a bus error for lack of shared memory
  example: |
    ERROR: Unexpected bus error encountered in worker. This might be caused by insufficient shared memory (shm).
    RuntimeError: DataLoader worker (pid 812) is killed by signal: Bus error. It is possible that dataloader's workers are out of shared memory. Please try to raise your shared memory limit.
  pastes:
    - |
      RuntimeError: DataLoader worker (pid 40112) is killed by signal: Bus error. It is possible that dataloader's workers are out of shared memory.
      The above exception was the direct cause of the following exception:
      RuntimeError: DataLoader worker (pid(s) 40112) exited unexpectedly
  lookalikes:
    - "RuntimeError: DataLoader worker (pid 77) is killed by signal: Floating point exception."
- slug: glibcxx-old
  title: libstdc++.so.6 lacks the GLIBCXX version that a module needs
  symptom: An import fails on a version such as GLIBCXX_3.4.29.
  example: "ImportError: /usr/lib64/libstdc++.so.6: version `GLIBCXX_3.4.29' not found (required by /opt/env/lib/python3.10/site-packages/scipy/linalg/_matfuncs.cpython-310-aarch64-linux-gnu.so)"
  pastes:
    - "ImportError: /lib/aarch64-linux-gnu/libstdc++.so.6: version `GLIBCXX_3.4.30' not found (required by /root/conda/lib/python3.11/site-packages/pyarrow/lib.cpython-311-aarch64-linux-gnu.so)"
  lookalikes:
    - "./server: /lib64/libc.so.6: version `GLIBC_2.34' not found (required by ./server)"
- slug: numpy-float-removed
  title: np.float_ was removed in NumPy 2.0
  example: "AttributeError: `np.float_` was removed in the NumPy 2.0 release. Use `np.float64` instead."
  pastes:
    - |
      [ERROR] TEFUSION(501,atc.bin):2025-01-09-10:00:02.114.008 [python_adapter.cc:92] AttributeError: `np.float_` was removed in the NumPy 2.0 release. Use `np.float64` instead.
      ATC run failed, Please check the detail log, Try 'atc --help' for more information
  lookalikes:
    - "AttributeError: `np.Inf` was removed in the NumPy 2.0 release. Use `np.inf` instead."
- slug: fork-reinitialise
  title: Cannot re-initialize NPU in a forked subprocess
  example: "RuntimeError: Cannot re-initialize NPU in forked subprocess. To use NPU with multiprocessing, you must use the 'spawn' start method"
  pastes:
    - "(VllmWorkerProcess pid=93) ERROR 02-20 03:14:15 multiproc_worker_utils.py:242] Exception in worker VllmWorkerProcess while processing method init_device: Cannot re-initialize NPU in forked subprocess. To use NPU with multiprocessing, you must use the 'spawn' start method"
  lookalikes:
    - "RuntimeError: context has already been set"
- slug: weights-only
  title: torch.load refuses a checkpoint with "Weights only load failed"
  example: |
    _pickle.UnpicklingError: Weights only load failed. This file can still be loaded, to do so you have two options.
    WeightsUnpickler error: Unsupported global: GLOBAL argparse.Namespace was not an allowed global by default.
  pastes:
    - |
      _pickle.UnpicklingError: Weights only load failed. Re-running `torch.load` with `weights_only` set to `False` will likely succeed.
      WeightsUnpickler error: Unsupported global: GLOBAL numpy.core.multiarray.scalar was not an allowed global by default.
  lookalikes:
    - "_pickle.UnpicklingError: invalid load key, 'v'."
- slug: two-devices
  title: Tensors are expected on the same device, but two devices are found
  example: "RuntimeError: Expected all tensors to be on the same device, but found at least two devices, npu:0 and cpu! (when checking argument for argument index in method wrapper__index_select)"
  pastes:
    - "[rank1]: RuntimeError: Expected all tensors to be on the same device, but found at least two devices, npu:1 and npu:3!"
  lookalikes:
    - "RuntimeError: Expected all tensors to have the same dtype, but got Half and Float"
- slug: socket-timeout
  title: HCCL times out getting a socket (EI0006)
  example: |
    EI0006: [PID: 2201] 2025-03-04-11:20:31.551.019 Getting socket times out. Reason: The remote rank did not send its request in time.
    RuntimeError: The Inner error is reported as above.
  pastes:
    - "Communication_Error_Get_Socket(EI0006): Getting socket times out. Reason: 1. The remote does not initiate a connect request."
  lookalikes:
    - "EI0004: [PID: 9] 2025-03-04-11:20:31.551.019 The ranktable or rank is invalid. Reason: the device ip is repeated."
- slug: unsupported-operator
  title: ATC finds no supported kernel for an operator (EZ3003)
  example: |
    ATC start working now, please wait for a moment.
    EZ3003: No supported Ops kernel and engine are found for [/head/Mod_3], optype [Mod].
  pastes:
    - |
      ATC run failed, Please check the detail log, Try 'atc --help' for more information
      EZ3003: [PID: 66] 2025-06-01-08:01:02.003.004 No supported Ops kernel and engine are found for [GridSample_19], optype [GridSample].
  lookalikes:
    - "E10001: Value [Ascend999] for parameter [--soc_version] is invalid."
- slug: python-header
  title: Python.h is missing when an extension is built
  example: |
    src/module.c:1:10: fatal error: Python.h: No such file or directory
    compilation terminated.
    error: command '/usr/bin/gcc' failed with exit code 1
  pastes:
    - |
      #12 41.07       /tmp/pip-install-k2/psutil/_psutil_common.c:9:10: fatal error: Python.h: No such file or directory
      #12 41.07   ERROR: Failed building wheel for psutil
  lookalikes:
    - "main.cpp:3:10: fatal error: zlib.h: No such file or directory"
- slug: certificate
  title: Certificate verify failed behind a proxy with a self-signed certificate in the chain
  example: "ssl.SSLCertVerificationError: [SSL: CERTIFICATE_VERIFY_FAILED] certificate verify failed: self-signed certificate in certificate chain (_ssl.c:1007)"
  pastes:
    - "urllib.error.URLError: <urlopen error [SSL: CERTIFICATE_VERIFY_FAILED] certificate verify failed: self signed certificate in certificate chain (_ssl.c:1129)>"
  lookalikes:
    - "ssl.SSLError: [SSL: WRONG_VERSION_NUMBER] wrong version number (_ssl.c:1007)"
- slug: unused-parameters
  title: DDP expected to have finished reduction in the prior iteration
  example: "RuntimeError: Expected to have finished reduction in the prior iteration before starting a new one. This error indicates that your module has parameters that were not used in producing loss."
  pastes:
    - |
      [rank0]: RuntimeError: Expected to have finished reduction in the prior iteration before starting a new
      [rank0]: Parameter indices which did not receive grad for rank 0: 12 13
  lookalikes:
    - "RuntimeError: Expected to mark a variable ready only once."
- slug: no-padding-token
  title: The tokenizer does not have a padding token
  example: "ValueError: Asking to pad but the tokenizer does not have a padding token. Please select a token to use as `pad_token`."
  pastes:
    - "微调的时候报错：ValueError: Asking to pad but the tokenizer does not have a padding token."
  lookalikes:
    - "ValueError: Tokenizer class LlamaTokenizerV9 does not exist or is not currently imported."
- slug: heads-not-divisible
  title: The number of attention heads must be divisible by the tensor parallel size
  example: "ValueError: Total number of attention heads (28) must be divisible by tensor parallel size (8)."
  pastes:
    - |
      pydantic_core._pydantic_core.ValidationError: 1 validation error for VllmConfig
        Value error, Total number of attention heads (40) must be divisible by tensor parallel size (6). [type=value_error, input_value=ArgsKwargs((), {}), input_type=ArgsKwargs]
  lookalikes:
    - "AssertionError: global batch size (100) is not divisible by micro batch size (8) times data parallel size (4)"
- slug: docker-runtime
  title: Docker does not know the runtime name ascend
  example: "docker: Error response from daemon: unknown or invalid runtime name: ascend."
  pastes:
    - |
      $ docker compose up
      Error response from daemon: unknown or invalid runtime name: ascend
  lookalikes:
    - "docker: Error response from daemon: Conflict. The container name \"/train\" is already in use."
- slug: dubious-ownership
  title: Git detects dubious ownership in a mounted repository
  example: "fatal: detected dubious ownership in repository at '/workspace/model'"
  pastes:
    - |
      fatal: detected dubious ownership in repository at '/builds/team/kernels'
      subprocess.CalledProcessError: Command '['git', 'describe']' returned non-zero exit status 128.
  lookalikes:
    - "fatal: not a git repository (or any of the parent directories): .git"
- slug: slurm-time-limit
  title: Slurm cancels the job due to its time limit
  example: "slurmstepd: error: *** JOB 88121 ON node07 CANCELLED AT 2025-05-02T03:00:11 DUE TO TIME LIMIT ***"
  pastes:
    - |
      srun: Job step aborted: Waiting up to 32 seconds for job step to finish.
      slurmstepd: error: *** STEP 402.0 ON npu-12 CANCELLED AT 2026-01-20T18:45:00 DUE TO TIME LIMIT ***
  lookalikes:
    - "slurmstepd: error: *** JOB 5150 ON node02 CANCELLED AT 2025-05-02T03:00:11 DUE TO PREEMPTION ***"
- slug: protobuf-descriptors
  title: Protobuf says that descriptors cannot be created directly
  example: |
    TypeError: Descriptors cannot not be created directly.
    If this call came from a _pb2.py file, your generated code is out of date and must be regenerated with protoc >= 3.19.0.
  pastes:
    - |
      File "/env/site-packages/google/protobuf/descriptor.py", line 621, in __new__
        _message.Message._CheckCalledFromGeneratedFile()
      TypeError: Descriptors cannot be created directly.
  lookalikes:
    - "TypeError: Couldn't build proto file into descriptor pool: duplicate file name sentencepiece_model.proto"
- slug: cached-download
  title: cannot import name 'cached_download' from huggingface_hub
  example: "ImportError: cannot import name 'cached_download' from 'huggingface_hub' (/opt/env/lib/python3.10/site-packages/huggingface_hub/__init__.py)"
  pastes:
    - |
      RuntimeError: Failed to import diffusers.pipelines because of the following error (look up to see its traceback):
      cannot import name 'cached_download' from 'huggingface_hub' (/usr/lib/python3/dist-packages/huggingface_hub/__init__.py)
  lookalikes:
    - "ImportError: cannot import name 'HfFolder' from 'huggingface_hub' (/opt/env/lib/python3.10/site-packages/huggingface_hub/__init__.py)"
- slug: inplace-gradient
  title: A variable needed for gradient computation was modified by an inplace operation
  example: "RuntimeError: one of the variables needed for gradient computation has been modified by an inplace operation: [npuFloatType [64, 128]], which is output 0 of ReluBackward0, is at version 2; expected version 1 instead."
  pastes:
    - "RuntimeError: one of the variables needed for gradient computation has been modified by an inplace operation: [torch.FloatTensor [3]] is at version 5; expected version 4 instead. Hint: enable anomaly detection"
  lookalikes:
    - "RuntimeError: element 0 of tensors does not require grad and does not have a grad_fn"
- slug: weights-permission
  title: 权重文件权限过大，MindIE 校验失败
  example: "[ERROR] 权重文件校验失败：config.json 的权限大于 750，请修改文件权限"
  pastes:
    - "2025-07-01 09:30:00,120 [ERROR] model.py:39 - 权重文件校验失败：tokenizer.json 的权限大于 750，请修改文件权限"
  lookalikes:
    - "[ERROR] 配置文件解析失败：第 12 行缺少逗号"
- slug: ascend-home-unset
  title: ASCEND_HOME_PATH is not set
  example: "Exception: ASCEND_HOME_PATH is not set, source <ascend-toolkit>/set_env.sh first"
  pastes:
    - "(EngineCore_DP0 pid=311) ERROR 11-02 10:00:00 [core.py:708] OSError: ASCEND_HOME_PATH is not set, source <ascend-toolkit>/set_env.sh first"
  lookalikes:
    - "OSError: CUDA_HOME environment variable is not set. Please set it to your CUDA install root."
- slug: tokenizers-fork
  kind: harmless
  title: Tokenizers disables parallelism after the process got forked
  example: "huggingface/tokenizers: The current process just got forked, after parallelism has already been used. Disabling parallelism to avoid deadlocks..."
  pastes:
    - |
      step 10: loss 2.31
      huggingface/tokenizers: The current process just got forked, after parallelism has already been used. Disabling parallelism to avoid deadlocks...
      step 20: loss 2.02
  lookalikes:
    - "DeprecationWarning: This process (pid=4) is multi-threaded, use of fork() may lead to deadlocks in the child."
