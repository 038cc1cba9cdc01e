# Model-written logs in the programs' formats, with what usually stands around the deciding line.
sure:
  slurm-time-limit:
    - |
      {'loss': 1.2841, 'grad_norm': 0.61, 'learning_rate': 1e-05, 'epoch': 0.71}
      slurmstepd-gpu17: error: *** JOB 9120 ON gpu17 CANCELLED AT 2025-06-01T08:00:09 DUE TO TIME LIMIT ***
      srun: Job step aborted: Waiting up to 32 seconds for job step to finish.
      W0601 08:00:09.412000 5120 torch/distributed/elastic/agent/server/api.py:719] Received Signals.SIGTERM death signal, shutting down workers
      Traceback (most recent call last):
        File "/opt/env/bin/torchrun", line 8, in <module>
          sys.exit(main())
      torch.distributed.elastic.multiprocessing.api.SignalException: Process 5120 got signal: 15
    - "slurmstepd: *** JOB 830 CANCELLED AT 2018-08-06T17:21:44 DUE TO TIME LIMIT on n447 ***"
    - "salloc: Job 77 has exceeded its time limit and its allocation has been revoked."
  slurm-out-of-memory:
    - |
      Loading checkpoint shards:  60%|██████    | 9/15 [01:12<00:48,  8.0s/it]
      E0601 08:00:09.620000 2606 torch/distributed/elastic/multiprocessing/api.py:869] failed (exitcode: -9) local_rank: 2 (pid: 2630) of binary: /opt/env/bin/python
      torch.distributed.elastic.multiprocessing.errors.ChildFailedError:
      [2026-06-01T08:00:11.020] error: Detected 3 oom_kill events in StepId=9121.0. Some of the step tasks have been OOM Killed.
      srun: error: gpu17: tasks 0-1: Out Of Memory
    - |
      slurmstepd: error: Job 512 exceeded memory limit (8412332 > 8388608), being killed
      slurmstepd: error: Exceeded job memory limit
      slurmstepd: error: *** JOB 512 ON c3 CANCELLED AT 2018-02-01T03:04:05 ***
    - |
      /var/spool/slurmd/job00191/slurm_script: line 28:  8156 Killed                  python3 main.py
      slurmstepd: error: Detected 2 oom-kill event(s) in step 191.batch cgroup.
  slurm-preempted:
    - |
      step 4100 loss 2.113
      3: slurmstepd: error: *** STEP 88.0 ON a100-4 CANCELLED AT 2025-01-09T12:00:41 DUE TO PREEMPTION ***
      srun: error: a100-4: tasks 0-7: Terminated
  slurm-requeued:
    - |
      Handling auto-requeue signal: 10
      slurmstepd: error: *** STEP 88.0 ON a100-4 CANCELLED AT 2025-01-09T12:00:41 DUE TO JOB REQUEUE ***
  slurm-node-failure:
    - |
      [rank3]: RuntimeError: [../third_party/gloo/gloo/transport/tcp/pair.cc:534] Connection closed by peer [192.0.2.7]:4410
      slurmstepd: error: *** JOB 14 ON n1 CANCELLED AT 2025-10-24T13:54:00 DUE TO NODE FAILURE, SEE SLURMCTLD LOG FOR DETAILS ***
  slurm-job-cancelled:
    - |
      epoch 3 step 200 loss 0.41
      srun: Job step aborted: Waiting up to 32 seconds for job step to finish.
      slurmstepd: error: *** STEP 301.0 ON n9 CANCELLED AT 2024-05-05T10:00:00 ***
      slurmstepd: error: *** JOB 301 ON n9 CANCELLED AT 2024-05-05T10:00:00 ***
    - "[2026-05-05T10:00:00.004] error: *** JOB 9 ON n9 CANCELLED AT 2026-05-05T10:00:00 DUE to SIGNAL Killed ***"
  slurm-task-launch-failed:
    - |
      srun: error: Task launch for 5521.0 failed on node cn12: Invalid job credential
      srun: error: Application launch failed: Invalid job credential
      srun: Job step aborted
  slurm-cannot-execute:
    - |
      slurmstepd: error: execve(): /work/run.sh: Permission denied
      srun: error: cn12: task 0: Exited with exit code 13
  slurm-request-refused:
    - |
      sbatch: error: QOSMaxGRESPerUser
      sbatch: error: Batch job submission failed: Job violates accounting/QOS policy (job submit limit, user's size and/or time limits)
  kubernetes-oom-killed:
    - |
      Containers:
        trainer:
          State:          Waiting
            Reason:       CrashLoopBackOff
          Last State:     Terminated
            Reason:       OOMKilled
            Exit Code:    137
      Events:
        Warning  BackOff  2m (x9 over 6m)  kubelet  Back-off restarting failed container
    - |
      NAME             READY   STATUS      RESTARTS   AGE
      sft-worker-0     1/1     Running     0          41m
      sft-worker-1     0/1     OOMKilled   0          41m
    - '{"terminated": {"exitCode": 137, "reason": "OOMKilled", "startedAt": "2025-02-01T10:00:00Z"}}'
  kubernetes-evicted-memory:
    - |
      Status:   Failed
      Reason:   Evicted
      Message:  The node was low on resource: memory. Threshold quantity: 100Mi, available: 61204Ki. Container trainer was using 901120Mi, request is 64Gi, has larger consumption of memory.
  kubernetes-evicted-disk:
    - "51m  Warning  Evicted  pod/sft-0  The node was low on resource: ephemeral-storage. Container main was using 44Gi, which exceeds its request of 0."
    - "Message: Pod was rejected: The node had condition: [DiskPressure]."
  kubernetes-ephemeral-storage-limit:
    - 'Warning  Evicted  3s  kubelet  Usage of EmptyDir volume "cache" exceeds the limit "10Gi".'
  kubernetes-insufficient-accelerators:
    - "Warning  FailedScheduling  9s  default-scheduler  0/16 nodes are available: 2 Insufficient memory, 14 Insufficient huawei.com/ascend-1980."
    - |
      Warning  Unschedulable     5s  volcano  2/2 tasks in gang unschedulable: pod group is not ready, 2 Pending, 2 minAvailable
      Warning  FailedScheduling  5s  volcano  0/4 nodes are unavailable: 4 Insufficient huawei.com/Ascend910.
  volcano-gang-unschedulable:
    - |
      conditions:
      - message: '4/4 tasks in gang unschedulable: pod group is not ready, 4 Pending, 4 minAvailable'
        reason: NotEnoughResources
        type: Unschedulable
    - "Normal  Unschedulable  2s  volcano  queue resource quota insufficient: insufficient huawei.com/Ascend910"
  kubernetes-deadline-exceeded:
    - |
      Status:   Failed
      Reason:   DeadlineExceeded
      Message:  Pod was active on the node longer than the specified deadline
    - "message: PyTorchJob sft has failed because it was active longer than specified deadline"
  kubernetes-preempted:
    - "13s  Normal  Preempted  pod/sft-0  Preempted by pod c7249b5c-141f-4b77-9a0a-242518567c0d on node worker-3"
    - "Warning  Evict  1s  volcano  Pod is evicted, because of reclaim"
  kernel-out-of-memory:
    - |
      Mar  2 10:11:12 n1 kernel: pt_main_thread invoked oom-killer: gfp_mask=0x100cca(GFP_HIGHUSER_MOVABLE), order=0, oom_score_adj=0
      Mar  2 10:11:12 n1 kernel: Out of memory: Kill process 4242 (python3) score 871 or sacrifice child
  cgroup-out-of-memory:
    - |
      [912.1] oom-kill:constraint=CONSTRAINT_MEMCG,nodemask=(null),cpuset=docker-1f.scope,mems_allowed=0-7,task=python,pid=4242,uid=0
      [912.2] Memory cgroup out of memory: Killed process 4242 (python) total-vm:91033376kB, anon-rss:66356340kB, file-rss:0kB
  disk-io-error:
    - |
      [407.1] sd 1:0:0:0: [sdb] tag#14 FAILED Result: hostbyte=DID_OK driverbyte=DRIVER_SENSE
      [407.2] blk_update_request: critical medium error, dev sdb, sector 6192120 op 0x0:(READ) flags 0x0
    - "[88.0] print_req_error: I/O error, dev vdb, sector 4096"
  filesystem-read-only:
    - "[5.1] XFS (dm-2): Corruption of in-memory data detected.  Shutting down filesystem"
    - "OSError: [Errno 30] Read-only file system: '/models/qwen/.cache'"
  kernel-hung-task:
    - |
      [Tue Mar  3 02:00:01 2026] INFO: task pt_data_worker:88121 blocked for more than 122 seconds.
      [Tue Mar  3 02:00:01 2026] Call Trace:
      [Tue Mar  3 02:00:01 2026]  io_schedule+0x12/0x40
  host-machine-check:
    - |
      [71.0] mce: Uncorrected hardware memory error in user-access at 3f1a2b4c0
      [71.1] MCE: Killing python3:5221 due to hardware memory corruption fault at 79a172000000
    - "[9.9] EDAC MC1: 1 UE memory read error on CPU_SrcID#0_Ha#0_Chan#1_DIMM#0 (channel:1 slot:0)"
  disk-quota-exceeded:
    - |
      [rank0]: Traceback (most recent call last):
      [rank0]:   File "train.py", line 90, in save
      [rank0]:     save_file(state, path)
      [rank0]: safetensors_rust.SafetensorError: Error while serializing: IoError(Os { code: 122, kind: FilesystemQuotaExceeded, message: "Disk quota exceeded" })
    - "cp: error writing '/home/user/model.bin': Disk quota exceeded"
  disk-full:
    - "safetensors_rust.SafetensorError: Error while serializing: I/O error: No space left on device (os error 28)"
    - "mkdir: cannot create directory '/data/run7': No space left on device"
  torch-save-write-failed:
    - |
      RuntimeError: [enforce fail at inline_container.cc:778] . PytorchStreamWriter failed writing file data/1: file write failed

      During handling of the above exception, another exception occurred:

      RuntimeError: [enforce fail at inline_container.cc:603] . unexpected pos 190007680 vs 190007572
  stale-file-handle:
    - "[rank9]: OSError: [Errno 116] Stale file handle: '/shared/.triton/cache/a1/kernel.json'"
    - "ls: cannot access '/mnt/data': Stale file handle"
  nfs-server-not-responding:
    - "Mar  2 10:11:12 n1 kernel: nfs: server 192.0.2.2 not responding, timed out"
  lustre-connection-lost:
    - "[31.0] Lustre: fs1-OST0007-osc-ffff9a0c: Connection to fs1-OST0007 (at 192.0.2.9@o2ib) was lost; in progress operations using this service will wait for recovery to complete"
    - "BrokenPipeError: [Errno 108] Cannot send after transport endpoint shutdown: '/lustre/data/part-7.bin'"
  file-input-output-error:
    - |
      OSError: Caught OSError in DataLoader worker process 3.
      Original Traceback (most recent call last):
        File "data.py", line 31, in __getitem__
          raw = stream.read()
      OSError: [Errno 5] Input/output error
  xid-gpu-fallen-off-the-bus:
    - |
      [5.0] NVRM: Xid (PCI:0000:3b:00): 79, GPU has fallen off the bus.
      [5.1] NVRM: Xid (PCI:0000:5e:00): 74, pid=812, NVLink: fatal error detected on link 2(0x10000, 0x0)
  xid-uncorrectable-ecc:
    - "[5.0] NVRM: Xid (PCI:0000:13:00): 48, pid=4242, An uncorrectable double bit error (DBE) has been detected on GPU in the framebuffer at partition 6, subpartition 0."
    - "[5.0] NVRM: Xid (PCI:0000:79:00): 95, pid=7062, Uncontained: LTC TAG (0x2,0x0). RST: Yes, D-RST: No"
  xid-nvlink-error:
    - "[rank2]: torch.AcceleratorError: CUDA error: uncorrectable NVLink error detected during the execution"
  xid-gsp-timeout:
    - "kernel: NVRM: Xid (PCI:0000:31:00): 119, pid=77, name=python, Timeout waiting for RPC from GSP0! Expected function 76 (GSP_RM_CONTROL)"
  xid-illegal-access:
    - |
      NVRM: Xid (PCI:0000:48:00): 13, pid='<unknown>', name=<unknown>, Graphics SM Warp Exception on (GPC 7, TPC 7, SM 0): Out Of Range Address
      NVRM: Xid (PCI:0000:48:00): 43, pid=2924, name=pt_main_thread, Ch 00000008
  hbm-multi-bit-ecc:
    - "[ERROR] RUNTIME(4242,python):2026-03-02-10:11:12.131.415 HBM MULTI BIT ECC, Uncorrectable ECC, device_id=3, event_id=0x80e01801, time us=6767."
    - |
      Health Status                  : Alarm
      Error Code                     : 80E01801
  hbm-spare-rows-used-up:
    - "Error Code                     : 80E18401 80E18402"
  hbm-overheated:
    - '[{"fault_type":"CardUnhealthy","npu_name":"Ascend910-4","fault_level":"SeparateNPU","fault_code":"80E0020B"}]'
  npu-dropped-off:
    - "[ERROR] 2026/03/02 10:11:12.131415 77 dcmi/dcmi.go:1410 device errorcode v2 ret code: -8012, device health ret code: -8012, device not ready, maybe a card drop fault occurred on cardID(3) and deviceID(0)"
  npu-port-link-down:
    - '{"fault_type":"CardNetworkUnhealthy","npu_name":"Ascend910-0","fault_level":"PreSeparateNPU","fault_code":"81078603"}'
  npu-link-status-down:
    - "# for i in {0..3}; do hccn_tool -i $i -link -g; done\nlink status: UP\nlink status: UP\nlink status: DOWN\nlink status: UP"
  npu-optical-module-fault:
    - "present              : present\nRx Power             : 0.0001 mW\nTx Los Flag          : 0x0\nRx Los Flag          : 0xf"
  npu-health-fault-needs-reset:
    - "Warning Occur device fault, nodeName:n2, assertion:Occur, cardID:0, deviceID:0, faultCodes:80E18005, faultLevelName:RestartNPU"
  npu-health-fault-isolated:
    - '"Ascend910-2":[{"FaultCode":"80C98008","FaultLevel":"ManuallySeparateNPU","LastSeparateTime":1770811685650}]'
  npu-link-error-507056:
    - "RuntimeError: npuSynchronizeDevice:NPUStream.cpp:508 NPU function error: AclrtSynchronizeDeviceWithTimeout, error code is 507056"
alike:
  - |
    ValueError: the batch is empty
    srun: error: n9: task 3: Exited with exit code 1
    srun: Terminating job step 301.0
    slurmstepd: error: *** STEP 301.0 ON n9 CANCELLED AT 2024-05-05T10:00:00 ***
  - '"State": {"Status": "exited", "OOMKilled": false, "ExitCode": 137}'
  - "Warning  FailedScheduling  9s  default-scheduler  0/3 nodes are available: 3 Insufficient cpu. preemption: 0/3 nodes are available: 3 No preemption victims found for incoming pod."
  - "[2.1] blk_update_request: I/O error, dev fd0, sector 0\n[3.0] EXT4-fs (sda1): re-mounted. Opts: errors=remount-ro"
  - "mce: [Hardware Error]: Machine check events logged\nEDAC MC1: 1 CE memory read error on CPU_SrcID#0_Ha#0_Chan#1_DIMM#0"
  - "NVRM: Xid (PCI:0000:48:00): 145, RLW_RXPIPE Nonfatal XC0 i0 Link 13 (0x0409a0c2 0x00000008)"
  - "OSError: [Errno 28] inotify watch limit reached: No space left on device"
  - "present              : present\nTx Los Flag          : 0x0\nRx Los Flag          : 0x0\nRx LoL Flag          : 0x0"
  - "Segmentation fault at address 0x80e01801, error code 4"
  - 'huawei.com/schedule.filter.faultCode: "8C1F8608,80E01801"'
  - "[ERROR] RUNTIME: error code is 507011, fault addr 80e01801"
  - "[  12.3] eth0: link status: down"
  - |
    Warning  Unschedulable     7m  volcano  1/1 tasks in gang unschedulable: pod group is not ready, 1 minAvailable
    Warning  FailedScheduling  7m  volcano  0/3 nodes are unavailable: 3 Insufficient nvidia.com/gpu.
    Normal   Scheduled         6m  volcano  Successfully assigned default/sft-0 to n1
